// The calcium CT's controls. The result may be on the page already, or be swapped in when its job ends.
(() => {
  const REACH = 14; // around a click, in pixels of the page
  const MOST_ZOOM = 8;
  const KEYS = { PageUp: "up", PageDown: "down", "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", Enter: "click", " ": "click" };
  const MARKING_KEYS = { n: "next", p: "previous", f: "finish", Escape: "drop" };
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  const part = (root, name) => root.querySelector(`[data-part="${name}"]`);
  const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

  class Viewer {
    constructor(root, scan, pictures) {
      this.root = root;
      this.form = root.querySelector("form");
      this.field = root.querySelector("[name=marks]");
      this.slider = root.querySelector("#ct-slice");
      this.marks = new CtMarks(scan, JSON.parse(this.field.value || "null"));
      this.screen = new CtScreen(root, this.marks, pictures, { showCandidates: Boolean(this.form) });
      this.candidate = -1;
      this.slider.max = pictures.length - 1;
      this.listen();
      root.querySelector("fieldset").disabled = false;
      const [first] = this.marks.marked;
      this.show(first === undefined ? (scan.heartSlice ?? pictures.length >> 1) : this.marks.position(first)[0]);
      if (this.form) this.score();
      this.draw();
    }

    get reach() {
      return this.form?.elements.reach.value ?? "look";
    }

    listen() {
      const { root, screen, slider, form } = this;
      const on = (target, type, act) =>
        target.addEventListener(type, (event) => {
          if (act(event) !== false) this.draw();
        });
      on(root, "click", ({ target }) => Boolean(target.dataset.do) && this[target.dataset.do]());
      on(root, "change", ({ target }) => target.name === "reach" && this.drop());
      on(part(root, "overlay"), "change", () => {});
      on(slider, "input", () => this.show(slider.valueAsNumber));
      on(screen.canvas, "keydown", (event) => this.press(event));
      on(screen.canvas, "pointerdown", (event) => {
        this.drag = this.reach === "outline" ? { from: event, path: [screen.pointOf(event)] } : null;
        this.dragged = false;
        screen.canvas.setPointerCapture(event.pointerId);
      });
      on(screen.canvas, "pointermove", (event) => {
        if (!this.drag || !event.buttons) return false;
        const { from, path } = this.drag;
        path.push(screen.pointOf(event));
        this.dragged ||= Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > 6;
        if (this.dragged) screen.outline = path;
      });
      on(screen.canvas, "pointerup", () => {
        this.drag = null;
        if (this.dragged) this.finish();
      });
      on(screen.canvas, "click", (event) => {
        if (this.dragged) return false;
        screen.moveCross(screen.pointOf(event), { centre: this.reach === "look" });
        this.click();
      });
      form?.addEventListener("submit", () => (this.saving = true));
      addEventListener("beforeunload", (event) => this.marks.history.length && !this.saving && event.preventDefault());
    }

    press(event) {
      const action = KEYS[event.key] ?? (this.form && MARKING_KEYS[event.key]);
      const arrow = ARROWS[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(action || arrow)) return false;
      event.preventDefault();
      if (action) return this[action]();
      const step = Math.ceil((event.shiftKey ? 24 : 4) / this.screen.zoom);
      this.screen.moveCross(this.screen.cross.map((at, axis) => at + step * arrow[axis]));
    }

    draw() {
      this.screen.draw(part(this.root, "overlay").checked);
      if (this.form) this.form.querySelector("[data-do=finish]").hidden = this.reach !== "outline";
    }

    say(key, values) {
      part(this.root, "status").textContent = filled(this.root.dataset[key], values);
    }

    show(slice) {
      this.slider.value = slice; // which keeps it in range
      this.screen.slice = this.slider.valueAsNumber;
      const position = filled(this.root.dataset.slice, { slice: this.screen.slice + 1, count: this.marks.count });
      this.slider.ariaValueText = part(this.root, "position").textContent = position;
      this.drop();
    }

    goTo(place) {
      const [slice, x, y] = this.marks.position(place);
      this.show(slice);
      this.screen.moveCross([x + 0.5, y + 0.5]);
    }

    up() { this.show(this.screen.slice - 1); }
    down() { this.show(this.screen.slice + 1); }
    zoomIn() { this.zoomBy(2); }
    zoomOut() { this.zoomBy(0.5); }
    next() { this.visit(1); }
    previous() { this.visit(-1); }
    drop() { this.screen.outline = []; }

    zoomBy(factor) {
      this.screen.zoom = Math.min(Math.max(this.screen.zoom * factor, 1), MOST_ZOOM);
      this.screen.moveCross(this.screen.cross, { centre: true });
    }

    visit(step) {
      const { peaks, boneMm3 } = this.marks.scan;
      if (!peaks.length) return this.say("nothing");
      this.candidate = (Math.max(this.candidate + step, -1) + peaks.length) % peaks.length;
      const place = peaks[this.candidate];
      const lesion = this.marks.joined(place, { throughSlices: true, mostMm3: boneMm3 });
      this.goTo(place);
      this.say("candidate", {
        number: this.candidate + 1,
        count: peaks.length,
        slice: this.screen.slice + 1,
        name: this.nameOf(this.marks.penAt(place)),
        volume: lesion ? Math.round(this.marks.volume(lesion)) : `> ${boneMm3}`,
      });
    }

    nameOf(pen) {
      return this.form.querySelector(`[data-site=${pen}]`).lastChild.textContent;
    }

    click() {
      const { screen, marks, reach } = this;
      if (reach === "look") return;
      if (reach === "outline") return this.say("corner", { number: screen.outline.push(screen.cross) });
      const place = marks.nearest(screen.slice, ...screen.cross, Math.max(1, (REACH * screen.density) / screen.transform.a));
      if (place === null) return this.say("nothing");
      const places = marks.joined(place, { throughSlices: reach === "lesion", mostMm3: marks.scan.boneMm3 });
      if (places) this.mark(places);
      else this.say("bone");
    }

    finish() {
      const { slice, outline } = this.screen;
      this.mark(outline.length > 2 ? this.marks.inside(slice, outline) : []);
      this.drop();
    }

    mark(places) {
      if (!places.length) return this.say("nothing");
      const pen = this.form.elements.pen.value;
      this.marks.mark(places, pen);
      this.say("marked", { name: this.nameOf(pen), volume: Math.round(this.marks.volume(places)) });
      this.score();
    }

    undo() {
      const place = this.marks.undo();
      if (place === undefined) return;
      this.goTo(place);
      this.say("undone");
      this.score();
    }

    async score() {
      const sent = (this.field.value = JSON.stringify(this.marks));
      const preview = part(this.root, "preview");
      const request = { method: "POST", body: new URLSearchParams(new FormData(this.form)), redirect: "error" };
      const table = await fetch(this.form.dataset.preview, request)
        .then((response) => (response.ok ? response.text() : null))
        .catch(() => null);
      if (sent !== this.field.value) return; // a later click has its own answer on the way
      if (table) preview.innerHTML = table;
      else preview.textContent = this.root.dataset.offline;
    }
  }

  // Not Image.decode, which holds every slice in memory at once.
  const picture = (src) =>
    new Promise((resolve, onerror) => {
      const image = Object.assign(new Image(), { onload: () => resolve(image), onerror, src });
    });

  async function start() {
    const root = document.querySelector("#ct:not([data-started])");
    if (!root) return;
    root.dataset.started = "";
    try {
      const scan = await (await fetch(root.dataset.images)).json();
      new Viewer(root, scan, await Promise.all(scan.slices.map(picture)));
    } catch {
      part(root, "failed").hidden = false;
    }
    part(root, "loading").hidden = true;
  }

  start();
  document.addEventListener("htmx:afterSettle", start);
})();
