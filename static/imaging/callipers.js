// A clinician's callipers. The page may be swapped in after this runs, so it listens on the document.
(() => {
  const MS_PER_MM = 40;

  function placeOf(event, svg) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  }

  // On the median beat, the form's sliders hold the marks, and the picture follows them.
  const SWITCHES = { p_onset_ms: "has_p", t_end_ms: "has_t" };
  const SHIFT_STEPS = { ArrowLeft: -10, ArrowDown: -10, ArrowRight: 10, ArrowUp: 10 };
  const openForm = () => document.querySelector(".ecg-callipers[open] form");

  function timeOf(form, name) {
    return form.elements[SWITCHES[name]]?.checked === false ? null : form.elements[name].valueAsNumber;
  }

  function draw(form) {
    const beat = document.querySelector(".ecg-beat");
    for (const mark of beat.querySelectorAll("[data-mark]")) {
      const ms = timeOf(form, mark.dataset.mark);
      mark.toggleAttribute("hidden", ms === null);
      mark.setAttribute("transform", `translate(${ms ?? 0})`);
      form.elements[mark.dataset.mark].closest(".slider").hidden = ms === null;
    }
    const lengths = new Map();
    for (const span of beat.querySelectorAll(".span")) {
      const [from, to] = [span.dataset.from, span.dataset.to].map((name) => timeOf(form, name));
      const [line, label] = span.children;
      span.toggleAttribute("hidden", from === null || to === null);
      if (span.hasAttribute("hidden")) continue;
      line.setAttribute("x1", from);
      line.setAttribute("x2", to);
      label.setAttribute("x", from);
      lengths.set(label.textContent, to - from);
    }
    if (lengths.has("QT")) lengths.set("QTc", Math.round(lengths.get("QT") * form.dataset.qtcFactor));
    form.querySelector("output").value = [...lengths].map(([term, ms]) => `${term}\u00a0${ms}`).join(" · ") + "\u00a0ms";
    const chosen = form.querySelector("select").value;
    for (const lead of beat.querySelectorAll("[data-lead]")) lead.classList.toggle("chosen", lead.dataset.lead === chosen);
  }

  function move(slider, ms) {
    slider.valueAsNumber = Math.round(ms);
    draw(slider.form);
  }

  document.addEventListener("input", (event) => event.target.closest(".ecg-callipers") && draw(event.target.form));
  document.addEventListener("reset", ({ target }) => target.closest(".ecg-callipers") && setTimeout(draw, 0, target));
  // Closed callipers leave the marks where the table beside them says.
  document.addEventListener("toggle", ({ target }) => {
    if (!target.matches(".ecg-callipers")) return;
    const form = target.querySelector("form");
    if (target.open) draw(form);
    else form.reset();
  }, true);
  if (openForm()) draw(openForm());

  document.addEventListener("keydown", (event) => {
    if (!event.shiftKey || !(event.key in SHIFT_STEPS) || !event.target.matches(".ecg-callipers [type=range]")) return;
    event.preventDefault();
    move(event.target, event.target.valueAsNumber + SHIFT_STEPS[event.key]);
  });

  let dragged = null;
  document.addEventListener("pointerdown", (event) => {
    const mark = event.target.closest("[data-mark]");
    if (!mark || !openForm()) return;
    const slider = openForm().elements[mark.dataset.mark];
    const beat = mark.ownerSVGElement;
    dragged = { slider, beat, offset: slider.valueAsNumber - placeOf(event, beat).x };
  });
  document.addEventListener("pointermove", (event) => {
    if (dragged) move(dragged.slider, placeOf(event, dragged.beat).x + dragged.offset);
  });
  for (const ending of ["pointerup", "pointercancel"]) document.addEventListener(ending, () => (dragged = null));

  // On the paper, two sliders hold the ruler's ends in mm. Two clicks set them: a drag would fight with scrolling.
  const HALF_TICK_MM = 8;
  const rulerEnds = () => [...document.querySelectorAll(".ecg-ruler [type=range]")];
  let rulerY = null;
  let awaitsEnd = false;

  function drawRuler() {
    const paper = document.querySelector("[data-ruler]");
    const [start, end] = rulerEnds().map((slider) => slider.valueAsNumber);
    const y = rulerY ?? paper.viewBox.baseVal.height - 2 * HALF_TICK_MM; // on the rhythm strip
    const tick = `m0 ${-HALF_TICK_MM}v${2 * HALF_TICK_MM}`;
    paper.querySelector(".ruler").setAttribute("d", `M${start} ${y}${tick}M${start} ${y}H${end}${tick}`);
    const ms = Math.round(Math.abs(end - start) * MS_PER_MM);
    const output = document.querySelector(".ecg-ruler output");
    output.value = ms ? output.dataset.words.replace("{ms}", ms).replace("{rate}", Math.round(60000 / ms)) : "";
    for (const slider of rulerEnds()) slider.ariaValueText = `${Math.round(slider.value * MS_PER_MM)}\u00a0ms`;
  }

  function follow(slider) {
    drawRuler();
    const frame = document.querySelector("[data-ruler]").parentElement;
    frame.scrollLeft = (slider.value / slider.max) * frame.scrollWidth - frame.clientWidth / 2;
  }

  document.addEventListener("input", ({ target }) => target.matches(".ecg-ruler input") && follow(target));
  document.addEventListener("keydown", (event) => {
    if (!event.shiftKey || !(event.key in SHIFT_STEPS) || !event.target.matches(".ecg-ruler input")) return;
    event.preventDefault();
    event.target.stepUp(SHIFT_STEPS[event.key]);
    follow(event.target);
  });
  document.addEventListener("click", (event) => {
    const paper = event.target.closest("[data-ruler]");
    if (!paper) return;
    const { x, y } = placeOf(event, paper);
    const [start, end] = rulerEnds();
    if (!awaitsEnd) [start.valueAsNumber, rulerY] = [x, y];
    end.valueAsNumber = x;
    awaitsEnd = !awaitsEnd;
    drawRuler();
  });
})();
