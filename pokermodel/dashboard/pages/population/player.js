// The main page's clock. It asks the server for rounds at the chosen speed, one request at a time.

const SHORTEST_FRAME = 1000 / 32; // Milliseconds. More frames than this would only cost battery.
const SETTLING = 1000; // Milliseconds between the frames after which the rest of the page catches up.
const FLAT_OUT = 1e9;

pm.Player = class {
  constructor({ ask, speed, onPlaying, view }) {
    Object.assign(this, { ask, speed, onPlaying, view, owed: 0, askedAt: 0, settledAt: 0 });
    pm.liveFrame = (frame, marks) => this.closed || this.receive(JSON.parse(frame), marks);
    Object.assign(pm, { pauseRun: () => this.pause(), refreshRun: () => this.refresh() });
    this.onLink = () => this.pause();
    addEventListener("solara.router", this.onLink);
    // An answer may have been lost with the connection.
    this.unwatch = app.$watch("connectionStatus", () => {
      this.waiting = false;
      this.refresh();
    });
  }

  play() {
    if (this.playing) return;
    Object.assign(this, { playing: true, owed: 1, tickedAt: performance.now() });
    this.onPlaying(true);
    dispatchEvent(new Event("pm-play"));
    this.wake();
  }

  pause() {
    if (this.playing) this.refresh();
    Object.assign(this, { playing: false, owed: 0 });
    this.onPlaying(false);
  }

  step() {
    if (this.playing) this.pause();
    this.owed += 1;
    this.wake();
  }

  refresh() {
    this.stale = true;
    this.wake();
  }

  close() {
    this.closed = true;
    this.unwatch();
    removeEventListener("solara.router", this.onLink);
  }

  wake() {
    this.ticking ||= requestAnimationFrame(() => this.tick());
  }

  tick() {
    this.ticking = null;
    if (this.closed || pm.leaving) return;
    const now = performance.now();
    if (this.playing) {
      // Time lost to a slow model or a hidden tab is not made up.
      const earned = (this.speed() * Math.max(now - this.tickedAt, 1)) / 1000;
      this.owed = Math.min(this.owed + earned, 1 + this.speed() / 4, FLAT_OUT);
      this.tickedAt = now;
    }
    if (!this.waiting && (this.stale || this.owed >= 1) && now - this.askedAt >= SHORTEST_FRAME) {
      const rounds = Math.floor(this.owed);
      Object.assign(this, { owed: this.owed - rounds, askedAt: now, asked: rounds, waiting: true, stale: false });
      const settled = !this.playing || now - this.settledAt > SETTLING;
      if (settled) this.settledAt = now;
      this.ask({ rounds, flatOut: rounds === FLAT_OUT, settled });
    }
    if (this.playing || this.stale || this.owed >= 1) this.wake();
  }

  async receive(frame, marks) {
    if (frame.error) {
      pm.notify(frame.error, true);
      this.pause();
    } else if (frame.compiling) {
      this.refresh();
    } else {
      await this.show(frame, marks);
    }
    this.waiting = false;
  }

  async show(frame, marks) {
    const isOver = frame.alive < 2 || (frame.round && frame.round >= frame.rounds);
    if (this.playing && this.asked && isOver) this.pause();
    if (frame.play) this.play();
    if (frame.behind) this.refresh();
    await this.view.show(frame, marks);
  }
};
