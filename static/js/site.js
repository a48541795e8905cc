// After a failed submission, start keyboard and screen-reader users at the message.
document.querySelector("[data-focus]")?.focus();

// Registering takes the browser's time zone. Later it is offered, wherever the two clocks differ.
const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const place of document.querySelectorAll("[data-browser-zone]")) {
  place[place.matches("input") ? "value" : "textContent"] = browserZone;
}
for (const offer of document.querySelectorAll("[data-utc-offset]")) {
  offer.hidden = Number(offer.dataset.utcOffset) === -60 * new Date().getTimezoneOffset();
}

// Typing counts as activity, so a sign-in does not end under someone who is filling in a form.
let sessionRenewed = Date.now();
document.addEventListener("input", () => {
  const { keepAlive } = document.body.dataset;
  if (!keepAlive || Date.now() - sessionRenewed < 45_000) return;
  sessionRenewed = Date.now();
  fetch(keepAlive, { redirect: "manual" }).catch(() => {});
});

// Both cholesterol values come from one report, in one unit.
document.addEventListener("change", ({ target }) => {
  if (target.name === "total_cholesterol_unit") target.form.hdl_unit.value = target.value;
});
