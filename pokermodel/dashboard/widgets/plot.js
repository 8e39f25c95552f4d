// A Vega-Lite chart that is embedded once and then only given new data. It follows the theme and its box.

pm.fileName = (label, format) => `${label.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.${format}`;

pm.Plot = class {
  // `fit` takes the width of the box, and `fill` its height too, with the legend left to the page.
  constructor(box, { fit = true, fill = false, onClick } = {}) {
    Object.assign(this, { box, fit, fill, onClick, data: {}, signals: {}, queue: Promise.resolve() });
    this.redraw = () => this.design && this.enqueue(() => this.embed());
    this.resizes = new ResizeObserver(() => this.design && this.enqueue(() => this.isResized() && this.embed()));
    this.resizes.observe(box);
    addEventListener("pm-theme", this.redraw);
  }

  // Resolves when the chart is drawn. `design` is JSON, `data` holds the named tables that changed, and
  // `signals` the values of its parameters.
  show(design, data, signals = {}) {
    return this.enqueue(async () => {
      Object.assign(this.data, data);
      this.signals = signals;
      if (design !== this.design || !this.view) {
        this.design = design;
        return this.embed();
      }
      for (const [name, rows] of Object.entries(data)) this.view.data(name, rows);
      for (const [name, value] of Object.entries(signals)) this.view.signal(name, value);
      await (this.fill ? this.view : this.view.resize()).runAsync();
    });
  }

  // `notes` go under the title, to say what the page says beside the chart. A design may bring its own.
  async download(format, label, notes = this.spec().usermeta?.notes) {
    const spec = { title: { text: label, ...(notes?.length && { subtitle: notes }) }, ...this.spec(), padding: 16 };
    if (this.fill) Object.assign(spec, { width: 640, height: 340, autosize: "pad" });
    const { view, finalize } = await this.vega(document.createElement("div"), spec, "svg", {});
    const canvas = format === "png" && (await view.toCanvas(2));
    const content = canvas ? await new Promise((done) => canvas.toBlob(done)) : await view.toSVG();
    pm.saveFile(pm.fileName(label, format), content);
    finalize();
  }

  close() {
    this.closed = true;
    this.resizes.disconnect();
    removeEventListener("pm-theme", this.redraw);
    this.queue.then(() => this.finalize?.());
  }

  enqueue(step) {
    this.queue = this.queue.then(() => this.closed || step()).catch(console.error);
    return this.queue;
  }

  size() {
    return [this.fit && this.box.clientWidth, this.fill && this.box.clientHeight];
  }

  isResized() {
    return String(this.size()) !== this.drawnSize;
  }

  spec() {
    const spec = { ...JSON.parse(this.design), datasets: structuredClone(this.data) };
    for (const param of spec.params ?? []) if (param.name in this.signals) param.value = this.signals[param.name];
    const [width, height] = this.size();
    const isSingle = (spec.mark || spec.layer) && !["row", "column", "facet"].some((by) => spec.encoding?.[by]);
    if (width && isSingle) Object.assign(spec, { width, autosize: { type: "fit-x", contains: "padding" } });
    if (height) Object.assign(spec, { height, autosize: { type: "none", contains: "padding" } });
    return spec;
  }

  async vega(element, spec, renderer, legend) {
    await import(pm.url("/static/vega.js"));
    const theme = pm.chartThemes[pm.theme()];
    const config = { ...theme, legend: { ...theme.legend, ...legend } };
    return vegaEmbed(element, spec, { config, renderer, actions: false, tooltip: { theme: "custom" } });
  }

  async embed() {
    this.drawnSize = String(this.size());
    const narrow = this.box.clientWidth < 520 ? { orient: "bottom", direction: "vertical" } : {};
    const legend = this.fill ? { disable: true } : narrow;
    const element = document.createElement("div");
    const { view, finalize } = await this.vega(element, this.spec(), this.fill ? "canvas" : "svg", legend);
    view.cleanThreshold = 50; // Or Vega holds on to the last 10,000 marks that each layer dropped.
    this.finalize?.();
    this.box.replaceChildren(element);
    element.style.setProperty("--drawn-width", `${element.querySelector("svg")?.getAttribute("width")}px`);
    Object.assign(this, { view, finalize });
    if (this.onClick) view.addEventListener("click", (event, item) => this.onClick(this.row(item), this.point(event)));
  }

  row(item) {
    if (item?.mark?.role !== "mark" || !item.datum) return null;
    return Object.fromEntries(Object.entries(item.datum).filter(([, value]) => !value || typeof value !== "object"));
  }

  // Where a click fell, in the units of the axes, if the chart has one continuous pair of them.
  point(event) {
    const frame = this.box.querySelector(".role-frame.root > g");
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(frame.getScreenCTM().inverse());
    try {
      const point = [this.view.scale("x").invert(x), this.view.scale("y").invert(y)];
      return point.every(Number.isFinite) ? point : null;
    } catch {
      return null;
    }
  }
};
