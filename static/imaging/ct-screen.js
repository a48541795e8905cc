// Draws one slice of a CT with its marks, true to scale. Points are in the slice's pixels.
class CtScreen {
  constructor(root, marks, pictures, { showCandidates }) {
    Object.assign(this, { marks, pictures, zoom: 1, slice: 0 });
    this.canvas = root.querySelector("canvas");
    this.cross = [marks.columns / 2, marks.rows / 2];
    this.centre = [...this.cross];
    this.outline = [];
    const style = getComputedStyle(root);
    const shown = showCandidates ? ["bone", ...CtMarks.PENS.slice(1)] : CtMarks.SITES;
    this.colours = Object.fromEntries(shown.map((pen) => [pen, style.getPropertyValue(`--${pen}`)]));
    this.letters = Object.fromEntries(
      Array.from(root.querySelectorAll("[data-short]"), ({ dataset }) => [dataset.site, dataset.short]),
    );
  }

  get transform() {
    const { rows, columns, scan } = this.marks;
    const [down, across] = scan.spacing;
    const half = this.canvas.width / 2;
    const perMm = (2 * half * this.zoom) / Math.max(rows * down, columns * across);
    const [x, y] = this.zoom === 1 ? [columns / 2, rows / 2] : this.centre;
    return new DOMMatrix().translate(half, half).scale(perMm * across, perMm * down).translate(-x, -y);
  }

  // Canvas pixels for each pixel of the page.
  get density() {
    return this.canvas.width / this.canvas.clientWidth;
  }

  pointOf({ offsetX, offsetY }) {
    const { x, y } = this.transform.inverse().transformPoint({ x: offsetX * this.density, y: offsetY * this.density });
    return [x, y];
  }

  moveCross([x, y], { centre = false } = {}) {
    const clamp = (value, size) => Math.min(Math.max(value, 0.5), size - 0.5);
    this.cross = [clamp(x, this.marks.columns), clamp(y, this.marks.rows)];
    const isOffScreen = this.onCanvas(this.cross).some((at) => at < 0 || at > this.canvas.width);
    if (centre || isOffScreen) this.centre = [...this.cross];
  }

  onCanvas([x, y]) {
    const point = this.transform.transformPoint({ x, y });
    return [point.x, point.y];
  }

  draw(withMarks) {
    const context = this.canvas.getContext("2d");
    context.reset();
    context.setTransform(this.transform);
    context.drawImage(this.pictures[this.slice], 0, 0);
    const labelled = withMarks ? this.drawMarks(context) : [];
    context.resetTransform();
    context.font = `bold ${13 * this.density}px system-ui, sans-serif`;
    context.lineJoin = "round";
    context.lineWidth = 3 * this.density;
    for (const [pen, point] of labelled) {
      const [x, y] = this.onCanvas(point).map((at, axis) => at + (axis ? -5 : 5) * this.density);
      context.fillStyle = this.colours[pen];
      context.strokeText(this.letters[pen], x, y);
      context.fillText(this.letters[pen], x, y);
    }
    const [x, y] = this.onCanvas(this.cross);
    const [gap, arm] = [6 * this.density, 7 * this.density];
    const lines = new Path2D(
      `M${x + gap} ${y}h${arm}M${x - gap} ${y}h${-arm}M${x} ${y + gap}v${arm}M${x} ${y - gap}v${-arm}` +
        (this.outline.length ? `M${this.outline.map((corner) => this.onCanvas(corner)).join(" ")}Z` : ""),
    );
    context.stroke(lines);
    context.strokeStyle = "#fff";
    context.lineWidth = 1.2 * this.density;
    context.stroke(lines);
  }

  // Returns a point for each marked area's letters, so that colour is never the only sign.
  drawMarks(context) {
    const { marks, slice } = this;
    const shapes = {};
    const labelled = [];
    const lettered = new Set();
    for (let place = slice * marks.area; place < (slice + 1) * marks.area; place++) {
      const pen = marks.pens[place] && marks.shadeAt(place);
      if (!pen || !this.colours[pen]) continue;
      const [, x, y] = marks.position(place);
      if (pen !== "cut" || (x + y) % 2) (shapes[pen] ??= new Path2D()).rect(x, y, 1, 1);
      if (this.letters[pen] && !lettered.has(place)) {
        for (const each of marks.joined(place, { throughSlices: false })) lettered.add(each);
        labelled.push([pen, [x + 1, y]]);
      }
    }
    for (const [pen, shape] of Object.entries(shapes)) {
      context.fillStyle = this.colours[pen];
      context.globalAlpha = { candidate: 0.85, bone: 0.7 }[pen] ?? 1;
      context.fill(shape);
    }
    context.globalAlpha = 1;
    return labelled;
  }
}
