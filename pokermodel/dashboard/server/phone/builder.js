// Building a strategy: painting the grid, or moving sliders that paint it. The server defines `pm.classes`.

const [FOLD, STEAL, CALL, RAISE] = "0123";
const BRUSHES = [
  { paint: RAISE, label: "Raise", slider: "Raise with the best", hint: "Drag over hands that raise, and never fold preflop." },
  { paint: CALL, label: "Call", slider: "Call with the next", hint: "Drag over hands that call, however large the raise." },
  { paint: STEAL, label: "Steal", slider: "Steal with the next", hint: "Drag over hands that raise first, but fold to a raise." },
  { paint: FOLD, label: "Fold", hint: "Drag over hands that give up, unless you bluff." },
];
const SIZES = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, words.allIn];
const HOLDINGS = 1326;

// The chart that gives these percentages of the best hands to raising, calling and stealing, in turn.
function chartOf(percents) {
  const chart = [];
  let before = 0;
  for (const at of pm.classes.ranked) {
    const middle = (100 * (before + pm.classes.sizes[at] / 2)) / HOLDINGS;
    let end = 0;
    chart[at] = BRUSHES.find((_, brush) => middle < (end += percents[brush] ?? Infinity)).paint;
    before += pm.classes.sizes[at];
  }
  return chart.join("");
}

const percentOf = (chart, paint) =>
  Math.round((100 * pm.classes.sizes.reduce((sum, size, at) => sum + size * (chart[at] === paint), 0)) / HOLDINGS);

// A draft is an entry that also has its sliders' `shares`, and the cells that were `painted` by hand.
function draftOf(entry) {
  const shares = entry ? BRUSHES.slice(0, 3).map(({ paint }) => percentOf(entry.chart, paint)) : [10, 20, 0], plain = chartOf(shares);
  const painted = [...plain].flatMap((paint, at) => (entry && entry.chart[at] !== paint ? [at] : []));
  return { chart: plain, size: 1, bluff: 0.1, shares, painted, ...entry };
}

class Builder {
  constructor(onChange) {
    Object.assign(this, { onChange, brush: BRUSHES[0], earlier: [] });
    this.cells = pm.classes.names.map((name, at) =>
      tag("button", { type: "button", onclick: (event) => event.detail || this.paint([at], true) }, name));
    byId("grid").append(...this.cells);
    this.followStrokes(byId("grid"));
    this.brushes = BRUSHES.map((brush) => tag("label", { "--colour": `var(--paint-${words.paints[brush.paint]})` },
      tag("input", { type: "radio", name: "brush", "aria-label": brush.label, onchange: () => this.choose(brush) }), brush.label, tag("small")));
    byId("brushes").append(...this.brushes);
    this.shares = BRUSHES.slice(0, 3).map((brush) => this.slider("shares", brush.slider, 100, () =>
      this.slide(this.entry.painted), `var(--paint-${words.paints[brush.paint]})`));
    this.size = this.slider("manner", "Raise size", SIZES.length - 1, (notch) => this.change({ size: SIZES[notch] }));
    this.bluff = this.slider("manner", "Bluffing rate", 100, (percent) => this.change({ bluff: percent / 100 }));
    for (const way of document.getElementsByName("way")) way.onchange = () => this.showWay(way.value);
    byId("undo").onclick = () => this.start(this.earlier.pop(), this.earlier);
    byId("painted").lastChild.onclick = () => {
      this.earlier.push(this.entry);
      this.slide([]);
    };
    this.brushes[0].control.checked = true;
    this.choose(this.brush);
  }

  start(entry, earlier = []) {
    Object.assign(this, { entry: draftOf(entry), earlier });
    this.shares.forEach(({ input }, at) => (input.value = this.entry.shares[at]));
    this.change({});
  }

  slider(parent, label, max, onValue, colour = "var(--accent)") {
    const value = tag("span.value"), input = tag("input", { type: "range", min: 0, max, "aria-label": label });
    let isMoving = false;
    input.oninput = () => {
      if (!isMoving) this.earlier.push(this.entry);
      isMoving = true;
      onValue(input.valueAsNumber);
    };
    input.onchange = () => (isMoving = false);
    byId(parent).append(tag("div.field", { "--colour": colour }, tag("span.label", label, value), input));
    return { input, show: (text) => input.setAttribute("aria-valuetext", (value.textContent = text)) };
  }

  followStrokes(grid) {
    let stroke = null;
    grid.onpointerdown = (event) => {
      const place = pm.strokes.place(grid, event), at = pm.strokes.cellAt(...place);
      if (event.button || !event.isPrimary || at === null || byId("brushes").hidden) return;
      grid.setPointerCapture(event.pointerId);
      stroke = { place, pointer: event.pointerId };
      this.paint([at], true);
    };
    grid.onpointermove = (event) => {
      if (stroke?.pointer === event.pointerId) this.paint(pm.strokes.cellsAlong(stroke.place, (stroke.place = pm.strokes.place(grid, event))));
    };
    grid.onpointerup = grid.onpointercancel = () => (stroke = null);
  }

  choose(brush) {
    this.brush = brush;
    byId("hint").textContent = brush.hint;
  }

  showWay(way) {
    byId("brushes").hidden = byId("hint").hidden = byId("grid").inert = way !== "paint";
    byId("shares").hidden = way === "paint";
    this.showPainted();
  }

  // Some games leave no choice of size. The student's own is kept for the others.
  showSize(isFixed = this.size.input.disabled) {
    this.size.input.disabled = isFixed;
    this.size.show(isFixed ? "fixed" : words.sizeWords(this.entry.size));
  }

  showPainted() {
    const { length } = this.entry.painted;
    byId("painted").hidden = byId("shares").hidden || !length;
    byId("painted").firstChild.textContent = `Sliders leave the ${words.count(length, "square")} that you painted.`;
  }

  // The sliders decide every cell but these.
  slide(painted) {
    const shares = this.shares.map(({ input }) => input.valueAsNumber), chart = [...chartOf(shares)];
    for (const at of painted) chart[at] = this.entry.chart[at];
    this.change({ chart: chart.join(""), shares, painted });
  }

  paint(cells, isNewStroke) {
    const chart = [...this.entry.chart];
    for (const at of cells) chart[at] = this.brush.paint;
    if (isNewStroke) this.earlier.push(this.entry);
    this.change({ chart: chart.join(""), painted: [...new Set([...this.entry.painted, ...cells])] });
  }

  change(changes) {
    const { chart, size, bluff } = (this.entry = { ...this.entry, ...changes });
    this.cells.forEach((cell, at) => {
      const paint = words.paints[chart[at]];
      if (cell.className !== paint) Object.assign(cell, { className: paint }).setAttribute("aria-label", `${cell.textContent}: ${paint}`);
    });
    BRUSHES.forEach(({ paint }, at) => {
      const percent = `${percentOf(chart, paint)}%`;
      this.brushes[at].lastChild.textContent = percent;
      this.shares[at]?.show(percent);
    });
    this.size.input.value = SIZES.findIndex((notch) => notch >= size);
    this.showSize();
    this.showPainted();
    this.bluff.input.value = Math.round(100 * bluff);
    this.bluff.show(`${this.bluff.input.value}%`);
    byId("undo").disabled = !this.earlier.length;
    this.onChange(this.entry);
  }
}
