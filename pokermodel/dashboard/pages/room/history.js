// After the play: the class across generations, and the strategies once they are revealed.

// Lines and dots over the generations. Each point's `x` and `y` are shares of the plot, from its top left.
Vue.component("pm-room-lines", {
  props: ["columns", "ticks", "lines", "dots", "labels"],
  methods: { at: ({ x, y }) => ({ left: `${100 * x}%`, top: `${100 * y}%` }) },
  template: `
    <div class="room-lines">
      <div v-for="tick in ticks" :key="'y' + tick.text" class="rule" :style="{ top: 100 * tick.y + '%' }"><span>{{ tick.text }}</span></div>
      <span v-for="column in columns" :key="'x' + column.text" class="column" :style="{ left: 100 * column.x + '%' }">{{ column.text }}</span>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <polyline v-for="(line, at) in lines" :key="at" :class="{ faint: line.faint }" :stroke="line.colour" :points="line.points.map(({ x, y }) => x + ',' + y).join(' ')"/>
      </svg>
      <i v-for="(dot, index) in dots" :key="'d' + index" :class="{ faint: dot.faint }" :style="{ ...at(dot), '--colour': dot.colour }"></i>
      <b v-for="(label, index) in labels" :key="'l' + index" :style="at(label)">{{ label.text }}</b>
    </div>`,
});

Vue.component("pm-room-history", {
  props: ["view", "names"],
  computed: {
    history: ({ view }) => view.history,
    last: ({ history }) => history.at(-1),
    columns({ history }) {
      const step = Math.ceil(history.length / 10);
      return history.filter(({ number }) => (history.length - number) % step === 0).map(({ number }) => ({ x: this.x(number), text: number }));
    },
    exploitability({ history }) {
      const most = Math.max(0.01, ...history.flatMap((each) => each.exploitabilities));
      const power = 10 ** Math.floor(Math.log10(most / 4)), step = power * [1, 2, 5, 10].find((size) => 4 * size * power >= most);
      const steps = Math.ceil(most / step), y = (value) => 1 - value / (steps * step);
      const means = history.filter(({ mean }) => mean !== null).map((each) => ({ ...each, x: this.x(each.number), y: y(each.mean), colour: "var(--accent)" }));
      const spread = Math.min(0.05, 0.2 / history.length);
      const students = history.flatMap((each) => each.exploitabilities.map((value, at) =>
        ({ x: this.x(each.number) + spread * (2 * ((at * 0.618) % 1) - 1), y: y(value), colour: "var(--soft)", faint: true })));
      return {
        ticks: Array.from({ length: steps + 1 }, (_, at) => ({ y: y(at * step), text: +(at * step).toPrecision(2) })),
        lines: pm.rooms.spells(means).map((points) => ({ points, colour: "var(--accent)" })),
        dots: [...students, ...means],
        labels: means.slice(-1).map((end) => ({ x: end.x + spread, y: end.y, text: `mean ${pm.rooms.exploitability({ exploitability: end.mean, exact: end.exact })}` })),
      };
    },
    // On a logarithmic scale, which leaves room to name the first few of sixty.
    places({ history, last, view }) {
      const worst = Math.max(...history.flatMap((each) => Object.values(each.places))), y = (place) => Math.log(place) / Math.log(worst);
      const players = [...view.students.map(({ id, name, colour }) => ({ id, name, colour })),
        ...Object.keys(last.places).filter(isNaN).map((bot) => ({ id: bot, name: bot, colour: "var(--soft)" }))];
      const lines = players.map(({ id, name, colour }) => ({
        name, colour, place: last.places[id] ?? Infinity, faint: !(last.places[id] <= 5),
        points: history.filter((each) => each.places[id]).map((each) => ({ x: this.x(each.number), y: y(each.places[id]), colour })),
      })).sort((one, other) => other.place - one.place);
      const hasRoom = (place) => place === 1 || y(place) - y(place - 1) > 0.054;
      return {
        ticks: [1, 2, 3, 5, 10, 20, 50, 100].filter((place) => place <= worst).map((place) => ({ y: y(place), text: pm.rooms.ordinal(place) })),
        lines,
        dots: lines.flatMap(({ points, faint }) => (faint ? points.slice(-1) : points).map((point) => ({ ...point, faint }))),
        labels: lines.filter(({ place }) => hasRoom(place)).map(({ name, points }) => ({ ...points.at(-1), text: name })),
      };
    },
    method({ history, last }) {
      const progress = last.mean === null ? ` Measured ${last.exploitabilities.length} of ${last.entries}…` : "";
      return `Big blinds a hand that its best reply wins from each student, in ${pm.rooms.measuredIn(history)}.${progress}`;
    },
  },
  methods: { x(number) { return (number - 0.6) / (this.history.length - 0.5); } },
  template: `
    <section v-if="!last" class="panel room-empty"><h2>The first generation is playing</h2></section>
    <div v-else class="room-history">
      <section class="panel" aria-label="Exploitability">
        <header><h2>Exploitability <span class="muted">· lower is harder to beat</span></h2><p class="muted">{{ method }}</p></header>
        <pm-room-lines :columns="columns" v-bind="exploitability"></pm-room-lines><p class="axis">Generation</p>
      </section>
      <section class="panel" aria-label="Places">
        <header><h2>Places</h2><p class="muted">Where each strategy finished. The latest leaders stand out.</p></header>
        <pm-room-lines :columns="columns" v-bind="places"></pm-room-lines><p class="axis">Generation</p>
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
        <li v-for="each in view.strategies" :key="each.place">
          <h3><span class="muted">{{ each.place }}</span> {{ each.name }}</h3>
          <pm-room-chart :chart="each.chart"></pm-room-chart>
          <p>{{ $words.sizeWords(each.size) }}, bluffs {{ Math.round(100 * each.bluff) }}%</p>
          <p class="muted">exploitability {{ $words.exploitability(each) }}</p>
        </li>
      </ul>
    </section>`,
});
