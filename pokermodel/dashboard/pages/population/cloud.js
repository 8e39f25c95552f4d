// Draws the evolving parameters: a cloud with a dot for each agent, and the path of each parameter's mean.

const PATHS_REST = 150; // Milliseconds.

// One run's means, by round and strategy. A strategy with no agents has none, which leaves a gap.
class Means {
  rounds = [];

  update(points, names) {
    this.seen = points?.seen ?? null;
    const moment = (kind, name, at, index) => points[`${kind}_${name}`]?.[at][index] ?? null;
    const fresh = (points?.rounds ?? []).map((round, at) =>
      points.labels.map((strategy, index) => {
        const paths = names.map((name) => {
          const [value, sd] = ["mean", "sd"].map((kind) => moment(kind, name, at, index));
          return { round, strategy, value, low: value === null ? null : value - sd, high: value === null ? null : value + sd };
        });
        return [{ round, strategy, x: paths[0].value, y: paths[1] ? paths[1].value : 0.5 }, ...paths];
      }),
    );
    this.rounds = this.rounds.slice(0, points?.keep ?? 0).concat(fresh);
  }

  // For the cloud (0) or a path, from the first round or another place on.
  rows(chart, from = 0) {
    return this.rounds.slice(from).flatMap((strategies) => strategies.map((rows) => rows[chart]));
  }
}

pm.Cloud = class {
  // What the page shows around the three plots. Axes can be chosen where more than two parameters evolve.
  static panels(setup) {
    const { names = [], choices = [[], []] } = setup ?? {};
    const axes = ["Across", "Up"].slice(0, choices[0].length > names.length ? names.length : 0).map((label, place) => ({
      label,
      value: names[place],
      choices: choices[place],
      choose: (name) => Object.assign([...names], { [place]: name }),
    }));
    const help = "The mean, ± a standard deviation";
    return [
      { shown: true, title: "Evolving values", help: "", axes },
      ...[0, 1].map((place) => ({ shown: place in names, title: `Path of ${names[place] ?? ""}`, help, axes: [] })),
    ];
  }

  constructor(root) {
    this.plots = [...root.querySelectorAll(".plot")].map((box) => new pm.Plot(box, { fill: true }));
    this.caption = root.querySelector("header p");
  }

  configure(setup, luck, focus) {
    const isNew = String(setup?.names) !== String(this.setup?.names);
    if (isNew) Object.assign(this, { live: new Means(), pinned: new Means() });
    Object.assign(this, { setup, luck, focus, isLuckDrawn: false });
  }

  seen() {
    return this.setup ? { names: this.setup.names, live: this.live.seen ?? null, pinned: this.pinned.seen ?? null } : null;
  }

  close() {
    this.plots.forEach((plot) => plot.close());
  }

  async show(frame, horizon) {
    if (!frame || String(frame.names) !== String(this.setup?.names)) return; // Others were chosen meanwhile.
    const { names, dots, count, live, pinned } = frame;
    this.live.update(live, names);
    this.pinned.update(pinned, names);
    const who = count > dots.length ? `${dots.length} of ${count.toLocaleString("en")} agents` : "Each agent";
    const caption = `${who}, and their mean`;
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
    this.signals = { horizon, focus: this.focus };
    this.arePathsDue = true;
    const agents = dots.map(([index, x, y]) => ({ strategy: live.labels[index], x, y }));
    const tables = { agents, now: this.live.rows(0, -1), ...(names[1] && this.means(0)) };
    await Promise.all([this.plots[0].show(this.setup.designs[0], tables, this.signals), this.resting || this.drawPaths()]);
  }

  means(chart) {
    return { live: this.live.rows(chart), pinned: this.pinned.rows(chart) };
  }

  // Paths grow slowly, so they rest between drawings, which leaves the time to the cloud.
  drawPaths() {
    this.resting = null;
    if (!this.arePathsDue || !this.setup) return;
    this.resting = setTimeout(() => this.drawPaths(), PATHS_REST);
    const drawings = this.setup.names.map((name, place) => {
      const luck = this.isLuckDrawn ? {} : { luck: this.luck[`mean_${name}`] ?? [] };
      return this.plots[place + 1].show(this.setup.designs[place + 1], { ...this.means(place + 1), ...luck }, this.signals);
    });
    Object.assign(this, { arePathsDue: false, isLuckDrawn: true });
    return Promise.all(drawings);
  }
};
