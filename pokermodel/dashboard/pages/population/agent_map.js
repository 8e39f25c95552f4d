// The population on a canvas: one mark an agent, in rows, on its lattice, or on its network.

const FADE = 900; // Milliseconds from a death until its mark is gone.
const TURN = 2 * Math.PI;

pm.AgentMap = class {
  constructor(canvas, onAgent) {
    Object.assign(this, { canvas, chosen: -1, deaths: new Map() });
    this.rearrange = () => this.plan && (this.arrange(), this.draw());
    this.resizes = new ResizeObserver(this.rearrange);
    this.resizes.observe(canvas.parentElement);
    addEventListener("pm-theme", this.rearrange);

    canvas.onpointermove = (event) => this.point(this.agentAt(event));
    canvas.onpointerleave = canvas.onblur = () => this.point(-1);
    canvas.onclick = (event) => this.agentAt(event) >= 0 && onAgent(this.agentAt(event));
    canvas.onfocus = () => this.point(Math.max(this.chosen, this.lastChosen ?? 0));
    canvas.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[event.key];
      if (move) this.point(Math.min(Math.max(this.chosen + move, 0), this.count - 1));
      else if (event.key === "Enter" || event.key === " ") onAgent(Math.max(this.chosen, 0));
      else return;
      event.preventDefault();
    };
  }

  close() {
    this.resizes.disconnect();
    removeEventListener("pm-theme", this.rearrange);
    cancelAnimationFrame(this.fading);
  }

  download() {
    this.canvas.toBlob((picture) => pm.saveFile("agents.png", picture));
  }

  // `marks` holds a byte for each agent's strategy, and then one for each agent's radius (0 when dead).
  show(plan, marks, labels, colours) {
    const bytes = new Uint8Array(marks.buffer, marks.byteOffset, marks.byteLength);
    const before = this.radii;
    this.count = bytes.length / 2;
    Object.assign(this, { labels, leads: bytes.slice(0, this.count), radii: bytes.slice(this.count) });
    this.colours = labels.map((label) => colours[label] ?? "#888888");
    if (plan) {
      Object.assign(this, { plan, chosen: -1, lastChosen: 0, deaths: new Map() });
      this.arrange();
    } else if (this.count !== before.length) {
      this.arrange(); // Agents have joined.
    } else if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const now = performance.now();
      before.forEach((radius, agent) => radius && !this.radii[agent] && this.deaths.set(agent, [now, radius]));
    }
    this.draw();
  }

  arrange() {
    const { canvas, count, plan } = this;
    const { clientWidth: width, clientHeight: height } = canvas.parentElement;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const style = getComputedStyle(canvas);
    [this.surface, this.ink, this.faint] = ["--surface", "--ink", "--edge"].map((name) => style.getPropertyValue(name));

    const cellFor = (columns) => Math.min(width / columns, height / Math.ceil(count / columns));
    const merit = (columns) => cellFor(columns) * (count % columns ? 1 : 1.2); // Full rows look better.
    const choices = Array.from({ length: Math.min(count, 400) }, (_, at) => at + 1);
    const columns = plan.columns ?? choices.reduce((best, next) => (merit(next) > merit(best) ? next : best));
    const cell = Math.min(cellFor(columns), 84) * (plan.places ? 0.52 : 1);
    const [left, top] = [(width - cell * columns) / 2, (height - cell * Math.ceil(count / columns)) / 2];
    const inGrid = (_, at) => [left + cell * ((at % columns) + 0.5), top + cell * (Math.floor(at / columns) + 0.5)];
    const onNetwork = ([x, y]) => [cell / 2 + x * (width - cell), cell / 2 + y * (height - cell)];
    this.centres = plan.places?.map(onNetwork) ?? Array.from({ length: count }, inGrid);
    Object.assign(this, { columns, cell, left, top, backdrop: this.drawBackdrop() });
  }

  // The edges never change, so they are drawn once.
  drawBackdrop() {
    const backdrop = Object.assign(document.createElement("canvas"), { width: this.canvas.width || 1, height: this.canvas.height || 1 });
    const pen = backdrop.getContext("2d");
    pen.fillStyle = this.surface;
    pen.fillRect(0, 0, backdrop.width, backdrop.height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const edges = this.plan.edges ?? [];
    Object.assign(pen, { strokeStyle: this.faint, globalAlpha: Math.min(1, 20 / Math.sqrt(edges.length)) });
    for (const [one, other] of edges) {
      pen.beginPath();
      pen.moveTo(...this.centres[one]);
      pen.lineTo(...this.centres[other]);
      pen.stroke();
    }
    return backdrop;
  }

  isPixels() {
    return this.cell < 5 && !this.plan.places;
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    pen.resetTransform();
    pen.drawImage(this.backdrop, 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (this.isPixels()) this.drawPixels(pen);
    else this.drawMarks(pen);
    if (this.chosen >= 0) {
      Object.assign(pen, { strokeStyle: this.ink, lineWidth: 2 });
      this.circle(pen, this.chosen, Math.max(this.cell * 0.52, 5));
      pen.stroke();
    }
    const now = performance.now();
    for (const [agent, [diedAt]] of this.deaths) if (now - diedAt > FADE + 100) this.deaths.delete(agent);
    cancelAnimationFrame(this.fading);
    if (this.deaths.size) this.fading = requestAnimationFrame(() => this.draw());
  }

  // How much is left of an agent's mark: 1 while it lives, and falling to 0 after its death.
  presence(agent, now) {
    return this.radii[agent] ? 1 : Math.max(0, 1 - (now - (this.deaths.get(agent)?.[0] ?? -FADE)) / FADE);
  }

  drawMarks(pen) {
    const { cell } = this;
    const now = performance.now();
    for (let agent = 0; agent < this.count; agent++) {
      const [x, y] = this.centres[agent];
      const presence = this.presence(agent, now);
      const size = (this.radii[agent] || this.deaths.get(agent)?.[1] || 0) / 255;
      const radius = Math.max(size * cell * 0.5, Math.min(2.5, cell / 3));
      pen.fillStyle = this.colours[this.leads[agent]];
      if (!this.radii[agent] && cell > 9) this.drawCross(pen, x, y, 1 - presence);
      if (!presence) continue;
      if (this.plan.columns) {
        pen.globalAlpha = 0.35 * presence;
        pen.fillRect(x - cell / 2, y - cell / 2, cell - 0.5, cell - 0.5);
      }
      pen.globalAlpha = presence;
      if (cell < 9) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else this.drawChip(pen, agent, radius);
    }
    pen.globalAlpha = 1;
  }

  drawChip(pen, agent, radius) {
    this.circle(pen, agent, radius);
    pen.fill();
    if (radius < 7) return;
    Object.assign(pen, { strokeStyle: "rgb(255 255 255 / 55%)", lineWidth: radius * 0.17 });
    pen.setLineDash([0.42, 0.58].map((part) => (part * TURN * radius * 0.76) / 6));
    this.circle(pen, agent, radius * 0.76);
    pen.stroke();
    pen.setLineDash([]);
  }

  drawCross(pen, x, y, strength) {
    const arm = Math.max(this.cell * 0.09, 2);
    Object.assign(pen, { strokeStyle: pen.fillStyle, lineWidth: 1.5, globalAlpha: 0.45 * strength });
    pen.beginPath();
    for (const side of [-1, 1]) {
      pen.moveTo(x - arm, y - side * arm);
      pen.lineTo(x + arm, y + side * arm);
    }
    pen.stroke();
  }

  // Where a mark is too small to have a size, a larger stack is a stronger colour.
  drawPixels(pen) {
    const [columns, rows, now] = [this.columns, Math.ceil(this.count / this.columns), performance.now()];
    const image = new ImageData(columns, rows);
    const colours = this.colours.map((colour) => [1, 3, 5].map((at) => parseInt(colour.substr(at, 2), 16)));
    for (let agent = 0; agent < this.count; agent++) {
      image.data.set(colours[this.leads[agent]], 4 * agent);
      image.data[4 * agent + 3] = (165 + 0.7 * this.radii[agent]) * this.presence(agent, now);
    }
    this.pixels = Object.assign(this.pixels ?? document.createElement("canvas"), { width: columns, height: rows });
    this.pixels.getContext("2d").putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.pixels, this.left, this.top, columns * this.cell, rows * this.cell);
  }

  circle(pen, agent, radius) {
    pen.beginPath();
    pen.arc(...this.centres[agent], radius, 0, TURN);
  }

  agentAt({ offsetX, offsetY }) {
    let [nearest, least] = [-1, Math.max(this.cell * 0.75, 10)];
    this.centres?.forEach(([x, y], agent) => {
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [agent, distance];
    });
    return nearest;
  }

  point(agent) {
    if (!this.plan || agent === this.chosen) return;
    this.chosen = agent;
    if (agent >= 0) this.lastChosen = agent;
    this.canvas.style.cursor = agent < 0 ? "" : "pointer";
    this.canvas.title = agent < 0 ? "" : this.labels[this.leads[agent]] + (this.radii[agent] ? "" : ", broke");
    this.draw();
  }
};
