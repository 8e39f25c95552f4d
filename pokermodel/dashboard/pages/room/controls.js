// The teacher's bar at the foot of the projector: the terms of the next generation, downloads, and Play.

Vue.prototype.$words = pm.rooms;

Vue.component("pm-room-controls", {
  props: ["view", "act", "most"],
  data: () => ({ dialog: "", drawn: 0 }),
  computed: {
    terms: ({ view }) => view.terms,
    numbers: ({ view, most }) => [
      { name: "seats", label: "Seats at a table", least: 2, most: view.options.most_seats },
      { name: "big_blinds", label: "Big blinds brought to a hand", least: 2, most: most.big_blinds },
      { name: "agents", label: "Agents for each strategy", least: 2, most: most.agents },
      { name: "rounds", label: "Rounds", least: 1, most: most.rounds },
    ],
  },
  methods: {
    // A field shows only what the server has accepted.
    async set(name, value) {
      if (!(await this.act("terms", { [name]: value }))) Object.assign(this, { dialog: "", drawn: this.drawn + 1 });
    },
    setNumber(name, { target }) { target.reportValidity() && this.set(name, target.valueAsNumber); },
    chooseBots() {
      const bots = [...this.$el.querySelectorAll(".room-bots :checked")].map((box) => box.value);
      this.set("bots", bots);
    },
    press(event, then) { pm.isRepeat(event) || then(); },
    fullScreen() { document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(); },
  },
  template: `
    <footer class="room-controls">
      <label class="field" :title="view.options.games[terms.game]"><span class="label">Game</span>
        <select :key="drawn" :value="terms.game" @change="set('game', $event.target.value)"><option v-for="(_, name) in view.options.games" :key="name">{{ name }}</option></select>
      </label>
      <label class="field" :title="view.options.rules[terms.learning]"><span class="label">Learning rule</span>
        <select :key="drawn" :value="terms.learning" @change="set('learning', $event.target.value)"><option v-for="(_, name) in view.options.rules" :key="name">{{ name }}</option></select>
      </label>
      <button class="button" @click="dialog = 'terms'"><pm-icon name="sliders"></pm-icon>{{ $words.count(terms.bots.length, "bot") }}, {{ terms.seats }} seats…</button>
      <span class="room-gap"></span>
      <button class="button quiet" @click="fullScreen">Full screen</button>
      <button class="button" @click="dialog = 'room'"><pm-icon name="download"></pm-icon>Download or leave…</button>
      <button v-if="view.progress !== null || view.show.left" class="button room-play" @click="press($event, () => act('skip'))">
        <pm-icon name="step"></pm-icon>{{ view.progress === null ? "Skip to the end" : "Stop dealing" }}
      </button>
      <button v-else class="button primary room-play" @click="press($event, () => $emit('play'))"><pm-icon name="play"></pm-icon>Play generation {{ view.generations + 1 }}</button>

      <pm-room-dialog v-if="dialog === 'terms'" title="The next generation" @close="dialog = ''">
        <p class="muted">{{ view.options.games[terms.game] }} {{ view.options.rules[terms.learning] }}</p>
        <div class="room-numbers">
          <label v-for="number in numbers" :key="number.name" class="field"><span class="label">{{ number.label }}</span>
            <input type="number" required :min="number.least" :max="number.most" v-room-value="terms[number.name]" @change="setNumber(number.name, $event)">
          </label>
        </div>
        <h3>Bots</h3>
        <div class="room-bots">
          <label v-for="(help, bot) in view.options.bots" :key="bot" :title="help">
            <input type="checkbox" :value="bot" :checked="terms.bots.includes(bot)" @change="chooseBots"> {{ bot }}
          </label>
        </div>
      </pm-room-dialog>

      <pm-room-dialog v-if="dialog === 'room'" :title="'Room ' + view.code" @close="dialog = ''">
        <h3>Downloads</h3>
        <p v-if="view.generations" class="muted">They hold everyone's strategy. <code>pokermodel run FILE --runs 1</code> repeats a generation from its scenario file.</p>
        <p v-else class="muted">There is nothing to download until a generation has been played.</p>
        <p v-if="view.unmeasured" class="note" role="status">The CSV will arrive when all exploitabilities are measured: {{ view.unmeasured }} to go.</p>
        <div v-if="view.generations" class="row">
          <a class="button primary" :href="'rooms/' + view.code + '/results.csv'" download>Results (CSV)</a>
          <a v-for="number in view.generations" :key="number" class="button" download
             :href="'rooms/' + view.code + '/generations/' + number + '/scenario.toml'">Scenario {{ number }}</a>
        </div>
        <h3>Leaving</h3>
        <div class="row spread">
          <button class="button" @click="$emit('leave')">Keep it, and see my rooms</button>
          <button class="button" @click="dialog = 'close'">Delete the room…</button>
        </div>
      </pm-room-dialog>

      <pm-room-dialog v-if="dialog === 'close'" key="close" :title="'Delete room ' + view.code + '?'" @close="dialog = ''">
        <p>Its students, strategies and results will be gone for good.</p>
        <div class="row">
          <button class="button primary" @click="dialog = ''">Keep it</button>
          <button class="button" @click="press($event, () => { dialog = ''; $emit('close'); })">Delete it</button>
        </div>
      </pm-room-dialog>
    </footer>`,
});

// A field whose text is the teacher's own until it is left. Vue would put the old value back at each new view.
Vue.directive("room-value", (field, { value, oldValue }) => value === oldValue || (field.value = value));
