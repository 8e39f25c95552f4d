// A vote on a lesson's prediction: on the room's own screen, and in the banner of the lesson.

Vue.component("pm-room-vote", {
  props: ["view", "act", "lessons"],
  computed: { vote: ({ view }) => view.vote },
  template: `
    <section v-if="!vote" class="panel room-vote" aria-label="Vote">
      <header><h2>Put a lesson's prediction to the room</h2><p class="muted">The class votes on its phones before you press Play.</p></header>
      <div class="lessons">
        <button v-for="(lesson, name, at) in lessons" :key="name" class="ballot" @click="act('ask', { lesson: name })"><span><span class="muted">{{ at + 1 }}</span> {{ lesson.title }}</span><span></span></button>
      </div>
    </section>
    <section v-else class="panel room-vote" aria-label="Vote">
      <header class="row spread"><h2>{{ vote.title }}</h2><strong>{{ vote.cast }} of {{ view.students.length }} voted</strong></header>
      <p class="question"><component :is="tag" v-for="([tag, text], at) in $words.pieces(vote.question)" :key="at">{{ text }}</component></p>
      <div class="choices">
        <div v-for="(choice, at) in vote.choices" :key="choice" class="ballot" :class="{ right: choice === vote.answer }"
             :style="{ '--part': vote.counts ? vote.counts[at] / (vote.cast || 1) : 0 }">
          <span>{{ choice }} {{ choice === vote.answer ? "✓" : "" }}</span><span>{{ vote.counts ? vote.counts[at] : "" }}</span>
        </div>
      </div>
      <footer class="row">
        <button v-if="!vote.closed" class="button primary" @click="act('close-vote')">Close the vote and show the count</button>
        <a v-if="lessons[vote.lesson]" class="button" :class="{ primary: vote.closed }" :href="$url(lessons[vote.lesson].address)" data-route>Go to the lesson</a>
        <button class="button quiet" @click="act('end-vote')">Take it off the phones</button>
      </footer>
    </section>`,
});

pm.shownRoom = "pokermodel-shown-room"; // Where the browser keeps the code of the room that it showed last.

// It shows only in a browser that has opened a room. Play closes the vote, and Explain tells the phones the answer.
Vue.component("pm-lesson-vote", {
  props: ["lesson", "explained"],
  data: () => ({ view: null, codes: [] }),
  computed: {
    vote: ({ view, lesson }) => (view?.vote?.lesson === lesson ? view.vote : null),
    isOpen: ({ vote }) => Boolean(vote && !vote.closed),
  },
  watch: {
    explained(is) { is && this.vote && this.act("close-vote", { explain: true }); },
    isOpen(is) { is && this.explained && this.$emit("reopened"); }, // The answer must leave the projector.
  },
  async created() {
    const { rooms } = await pm.rooms.ask("").catch(() => ({ rooms: [] })), shown = localStorage.getItem(pm.shownRoom);
    if (!rooms.length || this.gone) return;
    this.codes = rooms.map(({ code }) => code);
    this.follow(this.codes.includes(shown) ? shown : this.codes[0]);
    addEventListener("pm-play", this.close);
  },
  beforeDestroy() {
    this.gone = true;
    this.watch?.close();
    removeEventListener("pm-play", this.close);
  },
  methods: {
    follow(code) {
      localStorage.setItem(pm.shownRoom, code);
      this.watch?.close();
      this.watch = new pm.RoomWatch(code, "teacher", { every: 1000, onView: (view) => (this.view = Object.freeze(view)), onTrouble() {} });
    },
    act(action, body) { this.watch.act(action, body).catch((error) => pm.notify(error.message, true)); },
    close() { this.isOpen && this.act("close-vote"); },
  },
  template: `
    <div v-if="vote" class="row lesson-vote" role="status">
      <strong>Room {{ view.code }}: {{ vote.cast }} of {{ view.students.length }} voted</strong>
      <button v-if="!vote.closed" class="button" @click="close">Show the count</button>
      <span v-for="(count, at) in vote.counts" :key="at" class="ballot" :class="{ right: vote.choices[at] === vote.answer }"
            :style="{ '--part': count / (vote.cast || 1) }"><span>{{ vote.choices[at] }}</span><span>{{ count }}</span></span>
      <button v-if="vote.closed && !explained" class="button quiet" @click="act('ask', { lesson })">Vote again</button>
    </div>
    <div v-else-if="view && !explained" class="row lesson-vote">
      <button class="button" @click="act('ask', { lesson })">Let room {{ view.code }} vote</button>
      <button v-for="code in codes.filter((each) => each !== view.code)" :key="code" class="button quiet" @click="follow(code)">Use room {{ code }}</button>
    </div>`,
});
