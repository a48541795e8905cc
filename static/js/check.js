const checkForm = document.querySelector("form.check");

// A yes to the emergency question fills the view.
function watchEmergencyQuestion(emergencyDialog) {
  const emergencyYes = checkForm.querySelector("[name=emergency][value=yes]");
  function showAdvice() {
    emergencyYes.focus({ preventScroll: true }); // a dialog returns to what had the focus, and Safari's tap gives none
    emergencyDialog.showModal();
  }

  // An arrow key clicks each answer that it passes, so it shows the advice in the page and leaves the focus alone.
  let isArrowing = false;
  document.addEventListener("keydown", ({ key }) => (isArrowing = key.startsWith("Arrow")));
  document.addEventListener("pointerdown", () => (isArrowing = false));
  document.addEventListener("keyup", () => (isArrowing = false));
  emergencyYes.addEventListener("click", () => {
    if (isArrowing) document.querySelector(".if-emergency").scrollIntoView({ block: "nearest" });
    else showAdvice();
  });
  emergencyDialog.querySelector("button").addEventListener("click", () => {
    emergencyYes.checked = false;
    emergencyDialog.close();
  });
  emergencyDialog.addEventListener("close", () => {
    if (emergencyYes.checked) document.querySelector(".if-emergency").scrollIntoView({ block: "nearest" });
  });
  // The second tap of a double tap on Yes must neither dial nor dismiss the advice.
  emergencyDialog.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  if (emergencyYes.checked) showAdvice();
}
document.querySelectorAll("#emergency-dialog").forEach(watchEmergencyQuestion);

// The browser's language hints at a country. It changes the result, so it takes a tap.
for (const suggestion of document.querySelectorAll("[data-country]")) {
  const { country } = checkForm.elements;
  const offerIfUnanswered = () => (suggestion.hidden = Boolean(country.value));
  offerIfUnanswered();
  country.addEventListener("change", offerIfUnanswered);
  suggestion.addEventListener("click", () => {
    country.value = suggestion.dataset.country;
    country.focus({ preventScroll: true });
    offerIfUnanswered();
  });
}

// The server judges a blood pressure as it is typed. One that was only carried over may be old, so it is left alone.
const PRESSURES = ["systolic_bp", "diastolic_bp"];
const ANSWERS_USED = ["age", "sex", "pregnant", ...PRESSURES];
const TYPING_PAUSE_MS = 400;
const pressureAdvice = document.querySelector("#pressure-advice");
const unjudgedPressure = document.querySelector("#unjudged-pressure"); // silence would pass for a safe reading
let hasTypedPressure = false;
let latestRequest;
let shownAdvice = "";

checkForm.addEventListener("input", ({ target }) => {
  const isPressure = PRESSURES.includes(target.name);
  hasTypedPressure ||= isPressure;
  if (!hasTypedPressure || !ANSWERS_USED.includes(target.name)) return;
  const request = setTimeout(async () => {
    const advice = await fetchPressureAdvice().catch(() => unjudgedPressure.innerHTML);
    if (request !== latestRequest || advice === shownAdvice) return;
    pressureAdvice.innerHTML = shownAdvice = advice;
    // Only as far as its first line, so that the box being typed in stays above a phone's keyboard.
    if (isPressure) pressureAdvice.querySelector("h2, p")?.scrollIntoView({ block: "nearest" });
  }, TYPING_PAUSE_MS);
  clearTimeout(latestRequest);
  latestRequest = request;
});

async function fetchPressureAdvice() {
  const body = new URLSearchParams(ANSWERS_USED.map((name) => [name, checkForm.elements[name]?.value ?? ""]));
  const response = await fetch(pressureAdvice.dataset.url, { method: "POST", body, redirect: "error" });
  return response.ok ? (await response.text()).trim() : unjudgedPressure.innerHTML;
}
