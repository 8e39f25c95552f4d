// Talking to a room's routes, and the words and figures that the projector and the phones share.

pm.rooms = {
  // The answer, or null if there is nothing new. With a `body`, it is an action.
  async ask(path, body) {
    const action = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const giveUp = new AbortController(), timer = setTimeout(() => giveUp.abort(), body ? 60000 : 10000);
    let reply, answer;
    try {
      reply = await fetch(`rooms${path}`, { ...action, signal: giveUp.signal });
      answer = reply.status === 204 ? null : await reply.json();
    } catch {
      throw Object.assign(new Error("The server is not answering."), { status: 0 });
    } finally {
      clearTimeout(timer);
    }
    if (!reply.ok) throw Object.assign(new Error(answer.error), { status: reply.status });
    return answer;
  },

  percent: (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`,
  count: (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`,
  ordinal: (place) => place + ({ one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th"),
  signed: (number, places) => number.toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: places, maximumFractionDigits: places }).replace("-", "−"),
  winRate: ({ won, hands }) => pm.rooms.signed(won / (hands || 1), 2),
  // A rate ± its margin, with the decimals that the margin deserves.
  giveOrTake: ({ rate, margin }, places = margin < 0.0095 ? 3 : 2) =>
    [pm.rooms.signed(rate, places), margin ? `± ${Math.max(margin, 10 ** -places).toFixed(places)}` : "exact"],
  rank: ({ place, sharing }) => `${sharing ? "=" : ""}${place}`,
  placeWords: ({ place, sharing }) => `${sharing ? "joint " : ""}${pm.rooms.ordinal(place)}`,
  exploitability: ({ exploitability, exact }) => (exploitability === null ? "…" : `${exact ? "" : "≥ "}${exploitability.toFixed(2)}`),

  // Generations in a row whose exploitability was measured alike. Only those can be compared.
  spells(history) {
    const spells = [];
    for (const each of history) each.measured_in === spells.at(-1)?.[0].measured_in ? spells.at(-1).push(each) : spells.push([each]);
    return spells;
  },
  measuredIn(history) {
    const spells = pm.rooms.spells(history), span = (spell) => spell[0].number + (spell[1] ? `–${spell.at(-1).number}` : "");
    const ways = [...new Set(history.map((each) => each.measured_in))];
    const when = (way) => spells.filter(([first]) => first.measured_in === way).map(span).join(", ");
    return `heads-up ${ways.map((way) => (ways[1] ? `${way} (generation ${when(way)})` : way)).join(" or ")}`;
  },

  // The digits of a chart, as `Paint` numbers them.
  paints: ["fold", "steal", "call", "raise"],
  allIn: 1000,
  sizeWords: (size) => (size >= pm.rooms.allIn ? "all-in" : `${size}× pot`),

  // Text with **bold** and `code`, as pairs of a tag and its text.
  pieces: (text) => text.split(/(\*\*.+?\*\*|`.+?`)/).map((part, at) =>
    at % 2 ? [part[0] === "`" ? "code" : "strong", part.replace(/^[*`]+|[*`]+$/g, "")] : ["span", part]),

  // A whole chart as one picture, since a class has sixty.
  drawChart(canvas, chart) {
    const cell = 24, pen = canvas.getContext("2d"), style = getComputedStyle(document.documentElement);
    const colours = pm.rooms.paints.map((paint) => style.getPropertyValue(`--paint-${paint}`));
    canvas.width = canvas.height = 13 * cell;
    [...chart].forEach((digit, at) => {
      pen.fillStyle = colours[digit];
      pen.fillRect(cell * (at % 13) + 1, cell * Math.floor(at / 13) + 1, cell - 2, cell - 2);
    });
  },
};

// Keeps one view of a room up to date, by asking again and again. That goes on by itself after a sleep or a restart.
pm.RoomWatch = class {
  constructor(code, role, { every, onView, onTrouble }) {
    Object.assign(this, { path: `/${encodeURIComponent(code)}`, role, every, onView, onTrouble, seen: "", actions: 0 });
    this.wake = () => document.hidden || this.look();
    document.addEventListener("visibilitychange", this.wake);
    this.look();
  }

  async look() {
    if (this.looking || this.closed) return;
    clearTimeout(this.timer);
    const actions = this.actions;
    this.looking = true;
    try {
      const view = await pm.rooms.ask(`${this.path}/${this.role}?seen=${this.seen}`);
      if (this.closed) return;
      if (view && actions === this.actions) this.show(view); // Otherwise an action's answer is newer.
      this.onTrouble(null);
    } catch (error) {
      if (error.status === undefined) throw error;
      this.closed || this.onTrouble(error);
    } finally {
      this.looking = false;
      this.timer = setTimeout(() => this.look(), this.every);
    }
  }

  async act(action, body = {}) {
    const view = await pm.rooms.ask(`${this.path}/${action}`, body);
    this.actions += 1;
    if (view && !this.closed) this.show(view);
  }

  show(view) {
    this.seen = view.revision;
    this.onView(view);
  }

  close() {
    this.closed = true;
    document.removeEventListener("visibilitychange", this.wake);
  }
};
