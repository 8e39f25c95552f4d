// Draws the learners: their chart of hands beside the equilibrium's, their exploitability and their bluffing.

pm.Learners = class {
  static panels(setup) {
    if (!setup) return ["play", "equilibrium", "exploitability", "bluffing"].map((name) => ({ name, title: name }));
    return [
      { name: "play", title: "How the learners play", help: setup.scope },
      { name: "equilibrium", title: "An equilibrium", help: setup.scope, hidden: !setup.equilibrium },
      { name: "exploitability", title: "Their exploitability", help: `${setup.unit} a hand that a best reply wins` },
      { name: "bluffing", title: "Their bluffing", help: setup.bluff ? `How often they ${setup.bluff}` : "" },
    ];
  }

  runs = {};

  constructor(root) {
    this.part = (name, selector) => root.querySelector(`.panel.${name} ${selector}`);
    const plot = ({ name }) => [name, new pm.Plot(this.part(name, ".plot"), { fill: true })];
    this.plots = Object.fromEntries(pm.Learners.panels(null).map(plot));
  }

  configure(setup) {
    Object.assign(this, { setup, runs: {} });
    if (setup?.equilibrium) this.plots.equilibrium.show(setup.designs.policy, { cells: structuredClone(setup.equilibrium[0]) });
  }

  seen() {
    return this.setup ? { live: this.runs.live?.seen ?? null, pinned: this.runs.pinned?.seen ?? null } : null;
  }

  close() {
    clearTimeout(this.asking);
    Object.values(this.plots).forEach((plot) => plot.close());
  }

  async show(frame, horizon, round) {
    clearTimeout(this.asking);
    if (!frame?.live || !this.setup) return;
    if (frame.behind) this.asking = setTimeout(pm.refreshRun, 250); // During play, the next frame comes first.
    const isNew = frame.live.cells || frame.pinned?.cells || !frame.pinned !== !this.runs.pinned || horizon !== this.horizon;
    for (const run of ["live", "pinned"]) if (!frame[run] || frame[run].cells) this.runs[run] = frame[run];
    if (!isNew || !this.runs.live) return;
    this.horizon = horizon;

    const { designs, equilibrium } = this.setup;
    const { cells, uncharted, unmeasured } = this.runs.live;
    const curves = (name) =>
      ["live", "pinned"].map((run) => (this.runs[run]?.[name] ?? []).map(([at, figure, exact = true]) => pm.measured(at, figure, exact)));
    const [live, pinned] = curves("bluffing");
    const isVeiled = !round && document.querySelector(".lesson"); // The class predicts first.
    const level = equilibrium && !isVeiled ? [{ value: equilibrium[1] }] : [];
    this.part("equilibrium", ".reason").textContent = isVeiled ? "Shown once you press Play." : "";
    this.part("play", ".reason").textContent = uncharted;
    this.part("exploitability", ".reason").textContent = unmeasured;
    this.part("bluffing", "h2 b").textContent = live.length ? `${Math.round(100 * live.at(-1).value)}%` : "";
    const top = Math.min(1, 1.15 * Math.max(0.5, ...[...live, ...pinned, ...level].map(({ value }) => value)));
    const measuredAt = this.runs.live.exploitability.at(-1)?.[0]; // It can lag behind the play.
    this.part("exploitability", "header span").textContent =
      measuredAt === undefined ? (unmeasured ? "" : ", being measured") : `, in round ${measuredAt.toLocaleString("en")}`;
    const heading = this.part("exploitability", "h2 b");
    await Promise.all([
      this.plots.play.show(designs.policy, { cells }),
      this.plots.bluffing.show(designs.bluffing, { live, pinned, now: live.slice(-1), level }, { horizon, top }),
      pm.showExploitability(this.plots.exploitability, heading, designs.exploitability, ...curves("exploitability"), horizon),
    ]);
  }
};
