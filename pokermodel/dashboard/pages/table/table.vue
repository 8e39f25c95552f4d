<template>
  <div class="poker">
    <section class="panel" aria-label="The table">
      <header class="row spread"><h2>{{ scene.title }}</h2><span class="muted">{{ tally }}</span></header>
      <div class="stage-frame">
        <div class="stage" :class="{ crowded: scene.seats.length > 6 }" tabindex="0" role="group"
             aria-label="The table. The arrow keys step through the hand.">
          <div class="cloth"></div>
          <div class="middle" :style="{ '--boards': boards.length }">
            <div v-for="(board, run) in boards" :key="run" class="cards" role="group" :aria-label="run ? `Board ${run + 1}` : 'Board'">
              <template v-for="place in scene.slots">
                <pm-card v-if="place <= frame.board && board[place - 1]" :key="place" :face="board[place - 1]"></pm-card>
                <span v-else :key="-place" class="slot"></span>
              </template>
            </div>
            <p class="pot" :style="{ visibility: frame.pot ? null : 'hidden' }">Pot <b>{{ frame.pot }}</b></p>
          </div>
          <template v-for="(seat, n) in seats">
            <div :key="'seat' + n" class="seat" role="group" :aria-label="seat.name" :style="seat.style"
                 :class="{ folded: seat.folded, acting: n === acting, winner: seat.won }">
              <span class="cards"><pm-card v-for="(face, c) in seat.faces" :key="c + face" :face="face"></pm-card></span>
              <span class="plate" :title="seat.name">
                <span class="who"><span>{{ seat.stem }}</span>{{ seat.number }}</span>
                <span class="chips"><b>{{ seat.stack }}</b> <em v-if="seat.gain">{{ seat.gain }}</em></span>
                <span v-if="n === seats.length - 1" class="dealer" title="The button">D</span>
              </span>
              <span v-if="seat.note" class="deed">{{ seat.note }}</span>
            </div>
            <span v-if="seat.bet" :key="'bet' + n" class="wager" :style="seat.style"><i></i>{{ seat.bet }}</span>
          </template>
        </div>
      </div>

      <div v-if="scene.live && !(scene.finished && caughtUp)" class="moves" role="group" aria-label="Your move">
        <template v-if="turn">
          <div class="row">
            <button class="button" @click="answer('fold', $event)">Fold</button>
            <button v-if="turn.can_call" class="button" @click="answer('call', $event)">{{ turn.call ? `Call ${chips(turn.call)}` : "Check" }}</button>
            <button v-if="turn.min_raise" class="button primary" :disabled="!isLegal" @click="answer('raise', $event)">{{ raiseLabel }}</button>
          </div>
          <div v-if="turn.max_raise > turn.min_raise" class="row sizes">
            <button v-for="(size, name) in sizes" :key="name" class="button quiet" @click="amount = size">{{ name }}</button>
            <input type="range" aria-label="Size of the raise" :min="turn.min_raise" :max="turn.max_raise" v-model.number="amount">
            <input type="number" aria-label="Chips to raise to" :min="turn.min_raise" :max="turn.max_raise"
                   :aria-invalid="!isLegal" v-model.number="amount" @keydown.enter="isLegal && answer('raise', $event)">
          </div>
        </template>
        <p v-else class="muted">The hand is being played…</p>
      </div>
      <div v-else class="moves" role="group" aria-label="Steps">
        <div class="row steps">
          <button class="button icon-only" aria-label="Back" title="Back (←)" @click="go(at - 1)"><pm-icon name="back"></pm-icon></button>
          <button v-if="!scene.live" class="button primary play" @click="playing ? go(at) : play()">
            <pm-icon :name="playing ? 'pause' : 'play'"></pm-icon>{{ playing ? "Pause" : "Play" }}
          </button>
          <button class="button icon-only" aria-label="Step" title="Step (→)" @click="go(at + 1)"><pm-icon name="step"></pm-icon></button>
          <input type="range" aria-label="Step of the hand" min="0" :max="last" :value="at" :aria-valuetext="frame.text"
                 @input="go(Number($event.target.value))">
          <span class="muted">{{ at + 1 }} / {{ last + 1 }}</span>
          <button v-if="scene.live" class="button primary" @click="answer('deal', $event)">Next hand</button>
        </div>
      </div>
    </section>

    <section class="panel reasons" aria-label="Reasoning">
      <header aria-live="polite">
        <h2 :class="{ swatch: actor }" :style="{ '--colour': actor && actor.colour }">{{ frame.text }}</h2>
        <p v-if="frame.why && frame.why.price" class="muted">{{ frame.why.price }}</p>
      </header>
      <p v-if="!isOpen" class="muted">The bots' cards and reasons are shown when the hand is over.</p>
      <div v-else-if="at === last && explained.length" class="review" tabindex="0">
        <p v-for="(step, n) in explained" :key="n" :style="{ '--colour': scene.seats[step.actor].colour }">
          <b>{{ step.text }}.</b> {{ step.why.text }}
        </p>
      </div>
      <p v-else-if="!frame.why" class="muted">{{ at === last ? "To look back," : "Press Play, or" }} choose an action from the list.</p>
      <template v-else>
        <p v-if="frame.why.text">{{ frame.why.text }}</p>
        <dl v-if="frame.why.numbers.length">
          <div v-for="([name, figure], n) in frame.why.numbers" :key="n"><dt>{{ name }}</dt><dd>{{ figure }}</dd></div>
        </dl>
        <figure v-if="frame.why.beliefs.length" class="beliefs" aria-label="Its beliefs" :style="{ '--colour': actor.colour }">
          <figcaption>Its beliefs</figcaption>
          <div v-for="([name, chance], n) in frame.why.beliefs" :key="n">
            <span>{{ name }}</span><i :style="{ width: (100 * Math.max(chance, 0)) / likeliest + '%' }"></i>
            <b>{{ (100 * chance).toFixed(1) }}%</b>
          </div>
        </figure>
      </template>
    </section>

    <section class="panel story" aria-label="Actions">
      <ol>
        <li v-for="(step, n) in told" :key="n" :class="{ heading: step.heading }">
          <button :aria-current="n === at ? 'step' : null" :disabled="!isOpen" :class="{ swatch: !step.heading }"
                  :style="{ '--colour': step.heading ? null : scene.seats[step.actor].colour }" @click="go(n)">{{ step.text }}</button>
        </li>
      </ol>
    </section>
  </div>
</template>

<script>
module.exports = {
  data: () => ({ step: 0, caughtUp: false, playing: false, amount: 0, identity: null, tally: "" }),
  computed: {
    last: ({ scene }) => scene.frames.length - 1,
    at: ({ step, last }) => Math.min(step, last),
    frame: ({ scene, at }) => scene.frames[at],
    boards: ({ scene, frame }) => (scene.slots ? scene.boards.slice(0, frame.runs || 1) : []),
    actor: ({ scene, frame }) => scene.seats[frame.actor],
    acting: ({ scene, frame, turn }) => (turn ? scene.nearest : frame.actor),
    isOpen: ({ scene, caughtUp }) => !scene.live || (scene.finished && caughtUp),
    told: ({ scene, isOpen, at }) => (isOpen ? scene.frames : scene.frames.slice(0, at + 1)),
    explained: ({ scene }) => scene.frames.filter((step) => step.why?.text),
    turn: ({ scene, caughtUp }) => (caughtUp ? scene.turn : null),
    likeliest: ({ frame }) => Math.max(1e-9, ...frame.why.beliefs.map(([, chance]) => chance)),
    isLegal: ({ amount, turn }) => Number.isInteger(amount) && amount >= turn.min_raise && amount <= turn.max_raise,
    raiseLabel() {
      const { turn, amount } = this;
      if (!this.isLegal) return `Raise to between ${this.chips(turn.min_raise)} and ${this.chips(turn.max_raise)}`;
      return `${turn.call || turn.bet ? "Raise to" : "Bet"} ${this.chips(amount)}`;
    },
    sizes({ turn }) {
      const ofPot = (share) => Math.round(turn.bet + turn.call + share * (turn.pot + turn.call));
      const legal = (chips) => Math.min(Math.max(chips, turn.min_raise), turn.max_raise);
      return { Least: turn.min_raise, "½ pot": legal(ofPot(0.5)), Pot: legal(ofPot(1)), "All-in": turn.max_raise };
    },
    seats({ scene, frame, isOpen }) {
      return scene.seats.map((seat, n) => {
        // Clockwise from the bottom, on an oval that is pushed a little towards its corners.
        const angle = (2 * Math.PI * (n - scene.nearest)) / scene.seats.length;
        const reach = (Math.abs(Math.sin(angle)) ** 2.6 + Math.abs(Math.cos(angle)) ** 2.6) ** (-1 / 2.6);
        const style = { "--x": (-reach * Math.sin(angle)).toFixed(3), "--y": (reach * Math.cos(angle)).toFixed(3), "--colour": seat.colour };
        const faces = seat.secret && !isOpen ? seat.cards.map(() => "??") : seat.cards;
        // A long name is cut before any number at its end, which may be all that tells two players apart.
        const [, stem, number] = seat.name.match(/^(.*?)((?: #)?[\d.]{1,5}\)?|)$/s);
        return { ...seat, ...frame.seats[n], stem, number, faces, style, won: frame.seats[n].gain?.startsWith("+") };
      });
    },
  },
  watch: {
    async at() {
      await this.$nextTick();
      const [list, step] = [".story ol", ".story [aria-current]"].map((part) => this.$el.querySelector(part));
      list.scrollTop = step.offsetTop - list.clientHeight / 2;
    },
    scene: {
      immediate: true,
      handler(scene) {
        if (scene.identity !== this.identity) this.go(0);
        this.identity = scene.identity;
        this.amount = scene.turn?.min_raise ?? 0;
        this.caughtUp = false;
        if (scene.live) this.run(this.at ? 0 : 500, 500);
      },
    },
  },
  mounted() {
    addEventListener("keydown", this.onKey);
  },
  beforeDestroy() {
    removeEventListener("keydown", this.onKey);
    clearTimeout(this.timer);
  },
  methods: {
    chips: (count) => count.toLocaleString("en"),
    go(step) {
      clearTimeout(this.timer);
      this.playing = false;
      this.step = Math.min(Math.max(step, 0), this.last);
    },
    play() {
      const again = this.at === this.last;
      if (again) this.go(0);
      this.run(again ? 1400 : 0, 1400);
    },
    run(wait, pace) {
      clearTimeout(this.timer);
      if (this.scene.live && matchMedia("(prefers-reduced-motion: reduce)").matches) this.step = this.last;
      this.playing = this.at < this.last;
      this.caughtUp = !this.playing;
      if (this.caughtUp) this.tally = this.scene.tally;
      if (this.caughtUp && this.scene.live && this.scene.finished) this.$nextTick(() => this.send("seen"));
      if (this.playing) this.timer = setTimeout(() => (this.step++, this.run(pace, pace)), wait);
    },
    answer(kind, event) {
      if (pm.isRepeat(event)) return;
      // The buttons are about to go, and the keyboard should stay at the table.
      this.$el.querySelector(".stage").focus({ preventScroll: true });
      this.send(kind);
    },
    send(kind) {
      this.move({ kind, amount: this.amount, identity: this.scene.identity, frames: this.scene.frames.length });
    },
    onKey(event) {
      // The arrows work wherever the focus is, but Home and End are left to scroll the rest of the page.
      const ends = this.$el.contains(event.target) ? { Home: 0, End: this.last } : {};
      const step = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, ...ends }[event.key];
      const isTaken = event.target.closest("input:not([type=file], [type=checkbox]), select, textarea, dialog");
      if (step === undefined || !this.isOpen || event.altKey || event.metaKey || isTaken) return;
      event.preventDefault();
      this.go(step);
    },
  },
};
</script>
