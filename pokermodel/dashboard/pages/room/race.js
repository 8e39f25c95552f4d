// A generation played back: shares and deaths as stacked bands, and the leaderboard.

// The bands are drawn once, and a cover slides off them, so a frame costs the same for any size of class.
Vue.component("pm-room-bands", {
  props: ["players", "measure", "rounds", "position", "top", "ticks", "labels"],
  computed: {
    // For each player and frame, the top of its band, as a share of the chart's height.
    tops({ players, measure, top }) {
      const sums = players[0][measure].map(() => 0);
      return players.map((player) => player[measure].map((value, frame) => (sums[frame] += value / top)));
    },
    // The best placed are named beside their bands, as far as there is room.
    named({ tops, position, labels = [] }) {
      const frame = Math.floor(position), next = Math.min(frame + 1, this.rounds.length - 1), named = [];
      const height = (at) => (at < 0 ? 0 : tops[at][frame] + (position - frame) * (tops[at][next] - tops[at][frame]));
      for (const label of labels) {
        const middle = Math.min(0.97, Math.max(0.03, (height(label.at) + height(label.at - 1)) / 2));
        if (named.every((other) => Math.abs(other.middle - middle) > 0.085)) named.push({ ...label, middle });
      }
      return named;
    },
  },
  mounted() { (this.sizes = new ResizeObserver(this.draw)).observe(this.$refs.canvas); },
  beforeDestroy() { this.sizes.disconnect(); },
  methods: {
    draw() {
      const { tops, rounds, players, $refs: { canvas } } = this, pen = canvas.getContext("2d");
      const width = (canvas.width = canvas.clientWidth * devicePixelRatio), height = (canvas.height = canvas.clientHeight * devicePixelRatio);
      const edge = (at) => rounds.map((round, frame) => [(width * round) / rounds.at(-1), height * (1 - (tops[at]?.[frame] ?? 0))]);
      players.forEach(({ colour }, at) => {
        pen.beginPath();
        for (const [x, y] of [...edge(at), ...edge(at - 1).reverse()]) pen.lineTo(x, y);
        pen.fillStyle = colour;
        pen.fill();
      });
    },
  },
  template: `
    <div class="room-bands">
      <span v-for="(tick, at) in ticks" :key="at" class="tick" :style="{ bottom: 100 * at / (ticks.length - 1) + '%' }">{{ tick }}</span>
      <div class="window">
        <div class="drawing">
          <canvas ref="canvas" aria-hidden="true"></canvas>
          <div class="cover" :style="{ transform: 'translateX(' + 100 * position / (rounds.length - 1) + '%)' }">
            <b v-for="label in named" :key="label.at" :style="{ transform: 'translateY(' + -100 * label.middle + 'cqh)', '--colour': label.colour }">{{ label.name }}</b>
          </div>
        </div>
      </div>
    </div>`,
});

// The rows slide from this run's order to the average's, which shows how much of the run was luck.
Vue.component("pm-room-leaders", {
  props: ["rows", "moving", "averaged"],
  computed: {
    best: ({ rows }) => Math.max(...rows.map((row) => row.share)),
    byAverage: ({ rows }) => [...rows].sort((one, other) => other.average.rate - one.average.rate),
    decimals: ({ rows }) => (rows.some((row) => row.average.margin < 0.0095) ? 3 : 2),
    // While places change, the rows that lie out of sight would only cost frames.
    drawn: ({ rows, moving }) => rows.filter((row) => !moving || row.line < 16),
  },
  methods: {
    line(row) { return this.averaged ? this.byAverage.indexOf(row) : row.line; },
    cells({ average, inRun, share, deaths, winRate }) {
      if (this.averaged) return [...pm.rooms.giveOrTake(average, this.decimals), pm.rooms.ordinal(inRun)];
      return [pm.rooms.percent(share), deaths, this.moving ? "…" : winRate];
    },
  },
  template: `
    <div class="room-leaders" :class="{ few: rows.length <= 7 }" role="table" aria-label="Leaderboard">
      <div class="head" role="row">
        <span role="columnheader"><slot></slot></span>
        <span v-for="name in averaged ? ['bb/hand', 'Margin', 'This run'] : ['Share', 'Deaths', 'bb/hand']" :key="name" role="columnheader">{{ name }}</span>
      </div>
      <div class="rows" role="rowgroup" tabindex="0">
        <div v-for="row in drawn" :key="row.at" role="row" :aria-rowindex="line(row) + 2"
             :style="{ '--place': line(row), zIndex: rows.length - line(row), '--colour': row.colour, '--part': averaged ? 0 : row.share / best }">
          <span role="cell" class="place">{{ averaged ? $words.rank(row) : row.inRun }}</span>
          <span role="cell" class="name">{{ row.name }} <small v-if="row.bot" class="muted">bot</small></span>
          <span v-for="(cell, at) in cells(row)" :key="at" role="cell" :class="{ muted: at }">{{ cell }}</span>
        </div>
      </div>
    </div>`,
});

Vue.component("pm-room-race", {
  props: ["view", "names"],
  data: () => ({ generation: null, position: 0, averaged: false }),
  computed: {
    frame: ({ position }) => Math.floor(position),
    // The leaderboard moves about once a second, so that its rows come to rest and can be read.
    ranked: ({ generation, frame, view }) => {
      const last = generation.rounds.length - 1;
      return frame === last ? last : frame - (frame % Math.ceil(last / view.show.seconds));
    },
    // Those who share a place still need a line each.
    order: ({ generation: { players }, ranked }) => [...players].sort((one, other) => one.places[ranked] - other.places[ranked]),
    rows: ({ generation, ranked: frame, names, order }) => generation.players.map((player, at) => ({
      at, bot: player.bot, colour: player.colour, name: player.bot || (names[player.student] ?? `removed ${player.student}`),
      place: player.place, sharing: player.sharing, average: player.average, line: order.indexOf(player),
      inRun: player.places[frame], share: player.shares[frame], deaths: player.deaths[frame], winRate: pm.rooms.winRate(player),
    })),
    leaders: ({ rows }) => rows.filter((row) => row.share && row.line < 10).sort((one, other) => one.inRun - other.inRun),
    moving: ({ generation, frame }) => !generation || frame < generation.rounds.length - 1,
    hasAverage: ({ generation, moving }) => Boolean(!moving && generation.players[0].average),
    caption({ moving, hasAverage, averaged, rows, leaders: [leader] }) {
      if (moving) return "One run, in order of share. How much of it is luck?";
      if (!hasAverage) return "An earlier pokermodel took these places from this one run, so they are largely luck.";
      const gap = `${leader.name} led this run, and is ${pm.rooms.placeWords(leader)} on average.`;
      const shared = rows.some((row) => row.sharing) ? " They are shared (=) until a gap is clear." : "";
      return averaged ? `${gap} Places go by long-run big blinds a hand.${shared}` : gap;
    },
    deaths: ({ generation, frame }) => generation.players.reduce((sum, player) => sum + player.deaths[frame], 0),
    mostDeaths: ({ generation }) => Math.max(1, generation.players.reduce((sum, player) => sum + player.deaths.at(-1), 0)),
    shareTicks: () => ["0%", "50%", "100%"],
    deathTicks: ({ mostDeaths }) => [0, mostDeaths.toLocaleString("en")],
  },
  watch: { hasAverage(has) { this.averaged = has; } },
  created() { this.load(); },
  beforeDestroy() {
    this.gone = true;
    cancelAnimationFrame(this.request);
  },
  methods: {
    async load() {
      const generation = await pm.rooms.ask(`/${this.view.code}/generations/${this.view.generations}`).catch(() => null);
      if (this.gone) return;
      if (!generation) return setTimeout(this.load, 1000);
      this.generation = Object.freeze(generation);
      this.advance();
    },
    // It follows the server's clock, as the phones do, and never goes back.
    advance() {
      const left = Math.max(0, this.view.showEnds - performance.now()) / (1000 * this.view.show.seconds);
      if (!left || !(performance.now() - this.drawnAt < SHORTEST_FRAME)) {
        this.position = Math.max(this.position, (1 - left) * (this.generation.rounds.length - 1));
        this.drawnAt = performance.now();
      }
      if (left) this.request = requestAnimationFrame(this.advance);
    },
  },
  template: `
    <div class="room-race">
      <template v-if="generation">
        <section class="panel" aria-label="Shares and deaths">
          <header class="row spread">
            <h2>Generation {{ generation.number }} <span class="muted">· shares in one run</span></h2>
            <strong class="round">Round {{ generation.rounds[frame].toLocaleString("en") }}</strong>
          </header>
          <pm-room-bands class="shares" :players="generation.players" measure="shares" :rounds="generation.rounds"
                         :position="position" :top="1" :ticks="shareTicks" :labels="leaders"></pm-room-bands>
          <h2>{{ $words.count(deaths, "death") }} <span class="muted">· of {{ $words.count(rows.length * generation.terms.agents, "agent") }}, {{ generation.terms.agents }} for each strategy</span></h2>
          <pm-room-bands :players="generation.players" measure="deaths" :rounds="generation.rounds"
                         :position="position" :top="mostDeaths" :ticks="deathTicks"></pm-room-bands>
        </section>
        <section class="panel">
          <pm-room-leaders :rows="rows" :moving="moving" :averaged="averaged">
            <span v-if="hasAverage" class="segments" role="radiogroup" aria-label="Order">
              <label><input type="radio" name="room-order" :value="false" v-model="averaged">This run</label>
              <label><input type="radio" name="room-order" :value="true" v-model="averaged">On average</label>
            </span>
            <template v-else>This run</template>
          </pm-room-leaders>
          <p class="ranking" :class="{ muted: moving }" role="status">{{ caption }}</p>
        </section>
      </template>
    </div>`,
});
