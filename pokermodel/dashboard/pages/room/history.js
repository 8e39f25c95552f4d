// After the play: the class across generations, and the strategies once they are revealed.

const GREY = "#8a918d";

// One of `generations_chart`'s designs, with letters as large as the projector's.
Vue.component("pm-room-plot", {
  props: ["design", "tables", "horizon", "top"],
  mounted() {
    this.plot = new pm.Plot(this.$el, { fill: true });
    addEventListener("resize", this.draw);
    this.draw();
  },
  beforeDestroy() {
    removeEventListener("resize", this.draw);
    this.plot.close();
  },
  watch: { tables: "draw" },
  methods: {
    draw() {
      const { design, tables, horizon, top } = this, em = parseFloat(getComputedStyle(this.$el).fontSize);
      this.plot.show(design, structuredClone(tables), { horizon, top, em });
    },
  },
  template: `<div class="room-plot"></div>`,
});

Vue.component("pm-room-history", {
  props: ["view", "designs"],
  computed: {
    history: ({ view }) => view.history,
    last: ({ history }) => history.at(-1),
    exploitability({ history }) {
      const students = history.flatMap((each) => each.exploitabilities.map((y, at) =>
        ({ x: each.number + 0.16 * (((at * 0.618) % 1) - 0.5), y, colour: GREY, faint: true })));
      const means = pm.rooms.spells(history.filter(({ mean }) => mean !== null)).flatMap((spell, line) =>
        spell.map(({ number, mean, exact }) =>
          ({ x: number, y: mean, line, colour: pm.chartThemes.light.mark.color, text: `mean ${pm.rooms.exploitability({ exploitability: mean, exact })}` })));
      const top = 1.05 * Math.max(0.01, ...students.map(({ y }) => y));
      return { top, tables: { lines: means, dots: [...students, ...means], labels: means.slice(-1) } };
    },
    places({ history, last, view }) {
      const top = Math.max(...history.flatMap((each) => Object.values(each.places)));
      const players = [...view.students, ...Object.keys(last.places).filter(isNaN).map((bot) => ({ id: bot, name: bot, colour: GREY }))];
      const lines = players.flatMap(({ id, name, colour }) => history.filter((each) => each.places[id]).map((each) =>
        ({ x: each.number, y: each.places[id], line: id, text: name, colour, faint: !(last.places[id] <= 5) })));
      const hasRoom = (place) => place === 1 || Math.log(place / (place - 1)) > 0.054 * Math.log(top);
      const dots = lines.filter(({ x, faint }) => !faint || x === last.number), latest = dots.filter(({ x }) => x === last.number);
      const labels = [...new Set(latest.map(({ y }) => y))].filter(hasRoom).map((place) => {
        const [first, ...others] = latest.filter(({ y }) => y === place);
        return others.length ? { ...first, text: `${others.length + 1} share it` } : first;
      });
      return { top: Math.max(2, top), tables: { lines, dots, labels } };
    },
    method({ history, last }) {
      const progress = last.mean === null ? ` Measured ${last.exploitabilities.length} of ${last.entries}…` : "";
      const bounds = history.every((each) => each.exact) ? "" : " With ≥, the dots are lower bounds: the truth may be higher.";
      return `Big blinds a hand that its best reply wins from each student, in ${pm.rooms.measuredIn(history)}.${bounds}${progress}`;
    },
  },
  template: `
    <section v-if="!last" class="panel room-empty"><h2>The first generation is playing</h2></section>
    <div v-else class="room-history">
      <section class="panel" aria-label="Exploitability">
        <header><h2>Exploitability <span class="muted">· lower is harder to beat</span></h2><p class="muted">{{ method }}</p></header>
        <pm-room-plot :design="designs[0]" :horizon="last.number" v-bind="exploitability"></pm-room-plot>
      </section>
      <section class="panel" aria-label="Places">
        <header><h2>Places</h2><p class="muted">Where each strategy finished. A place is shared until there is a clear gap.</p></header>
        <pm-room-plot :design="designs[1]" :horizon="last.number" v-bind="places"></pm-room-plot>
      </section>
    </div>`,
});

Vue.component("pm-room-chart", {
  props: ["chart"],
  mounted() {
    this.$watch("chart", this.draw, { immediate: true });
    addEventListener("pm-theme", this.draw);
  },
  beforeDestroy() { removeEventListener("pm-theme", this.draw); },
  methods: { draw() { pm.rooms.drawChart(this.$el, this.chart); } },
  template: `<canvas role="img" aria-label="A painted chart of starting hands"></canvas>`,
});

Vue.component("pm-room-strategies", {
  props: ["view", "act"],
  template: `
    <section v-if="!view.strategies.length" class="panel room-empty">
      <h2>The strategies are secret</h2>
      <p class="muted">Revealing shows generation {{ view.generations }}'s, here and on every phone. Revisions stay secret.</p>
      <button class="button primary" :disabled="view.show.left > 0" @click="act('reveal', { on: true })">Reveal the strategies</button>
    </section>
    <section v-else class="panel room-strategies" aria-label="Strategies">
      <header class="row spread">
        <h2>Generation {{ view.generations }} <span class="muted">· AA is top left, and suited hands lie above the pairs</span></h2>
        <p class="key"><span v-for="paint in ['raise', 'call', 'steal', 'fold']" :key="paint" :style="{ '--colour': 'var(--paint-' + paint + ')' }"><i class="room-dot"></i>{{ paint }}</span></p>
        <button class="button" @click="act('reveal', { on: false })">Hide</button>
      </header>
      <ul :class="{ few: view.strategies.length <= 4 }" tabindex="0">
        <li v-for="each in view.strategies" :key="each.name">
          <h3><span class="muted">{{ $words.rank(each) }}</span> {{ each.name }}</h3>
          <pm-room-chart :chart="each.chart"></pm-room-chart>
          <p>{{ $words.sizeWords(each.size) }}, bluffs {{ Math.round(100 * each.bluff) }}%</p>
          <p class="muted">exploitability {{ $words.exploitability(each) }}</p>
        </li>
      </ul>
    </section>`,
});
