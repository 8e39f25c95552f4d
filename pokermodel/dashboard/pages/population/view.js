// Draws the main page's frames: the counter, the three charts and the agents. Frames bypass Vue, for speed.

// The least of 1, 2 and 5 times a power of ten (or other such steps) that reaches a value.
function roundUp(value, steps = [1, 2, 5, 10]) {
  const power = 10 ** Math.floor(Math.log10(value));
  return steps.map((step) => step * power).find((top) => top >= value);
}

// One run's points, as rows for each chart. Rows that stay are the same objects, which Vega then skips.
class Lines {
  rows = { share: [], deaths: [], chips: [] };

  update(points) {
    this.seen = points?.seen ?? null;
    this.labels = points?.labels ?? [];
    for (const [measure, rows] of Object.entries(this.rows)) {
      const fresh = (points?.rounds ?? []).flatMap((round, at) =>
        this.labels.map((strategy, index) => ({ round, strategy, value: points[measure][at][index] })),
      );
      this.rows[measure] = rows.slice(0, (points?.keep ?? 0) * this.labels.length).concat(fresh);
    }
  }
}

pm.LiveView = class {
  live = new Lines();
  pinned = new Lines();
  plots = {};

  constructor(root, { counter, standing, tallies, stackShownBy, agentMap, evolving, learners }, onAgent) {
    Object.assign(this, { root, counter, standing, tallies, stackShownBy, agentMap: new pm.AgentMap(agentMap, onAgent) });
    this.cloud = new pm.Cloud(evolving);
    this.learners = new pm.Learners(learners);
    for (const box of root.querySelectorAll("[data-measure]")) {
      this.plots[box.dataset.measure] = new pm.Plot(box, { fill: true });
    }
  }

  configure(charts, setup, luck, focus) {
    Object.assign(this, { charts, setup, luck, focus, backdropEnd: null });
    this.cloud.configure(setup.cloud, luck, focus);
    this.learners.configure(setup.learners);
  }

  seen() {
    const [cloud, learners] = [this.cloud.seen(), this.learners.seen()];
    return { live: this.live.seen ?? null, pinned: this.pinned.seen ?? null, cloud, learners };
  }

  close() {
    [...Object.values(this.plots), this.agentMap, this.cloud, this.learners].forEach((part) => part.close());
  }

  async show(frame, marks) {
    const pinnedMoved = String(frame.pinned?.rounds.at(-1)) !== this.pinnedAt || frame.pinned?.keep === 0;
    this.pinnedAt = String(frame.pinned?.rounds.at(-1));
    this.live.update(frame.live);
    if (pinnedMoved) this.pinned.update(frame.pinned);
    this.agentMap.show(frame.plan, marks, frame.live.labels, this.setup.colours);

    const backdrop = Math.max(this.luck.share?.at(-1).round ?? 0, frame.pinned?.rounds.at(-1) ?? 0);
    const reach = Math.max(frame.round, backdrop, 1);
    const horizon = Math.max(Math.min(roundUp(Math.max(reach, 50)), frame.rounds), reach);
    await Promise.all(this.charts.map((chart) => this.draw(chart, horizon, pinnedMoved)));
    await this.cloud.show(frame.cloud, horizon);
    await this.learners.show(frame.learners, horizon, frame.round);
    await pm.followShares?.(this, horizon);
    this.backdropEnd = horizon;
    this.write(frame);
  }

  draw({ measure, design }, horizon, pinnedMoved) {
    const [live, pinned, luck] = [this.live.rows[measure], this.pinned.rows[measure], this.luck[measure] ?? []];
    const tables = { live, now: live.slice(-this.live.labels.length) };
    if (pinnedMoved) tables.pinned = pinned;
    if (horizon !== this.backdropEnd) {
      const blinds = this.setup.blinds.filter(({ round }) => round <= horizon);
      Object.assign(tables, { luck, blinds: blinds.map((change) => ({ ...change })) });
    }
    const highest = [live, pinned, luck].flat().reduce((most, row) => Math.max(most, row.high ?? row.value), 0);
    const least = measure !== "share" ? 4 : this.setup.fitsShares ? Math.min(0.1, 2 / this.live.labels.length) : 1;
    const top = roundUp(Math.max(highest, least), [1, 1.5, 2, 3, 4, 5, 6, 8, 10]);
    return this.plots[measure].show(design, tables, { horizon, top, focus: this.focus });
  }

  write({ round, rounds, alive, live, tallies }) {
    this.tallies.textContent = tallies;
    const shownBy = this.agentMap.isPixels() ? "Shade" : "Size";
    if (this.stackShownBy.textContent !== shownBy) this.stackShownBy.textContent = shownBy;
    const count = (number) => number.toLocaleString("en");
    this.counter.textContent = `Round ${count(round)}`;
    const state = alive < 2 ? "the end" : round >= rounds ? "finished" : `of ${count(rounds)}`;
    this.standing.textContent = `${state} · ${count(alive)} alive`;
    for (const figure of this.root.querySelectorAll("[data-label]")) {
      const share = live.share.at(-1)[live.labels.indexOf(figure.dataset.label)];
      figure.textContent = share === undefined ? "–" : `${(100 * share).toFixed(live.labels.length > 20 ? 1 : 0)}%`;
    }
  }
};
