<template>
  <div class="room">
    <pm-room-door v-if="!view && rooms" :rooms="rooms" :days="most.days" @open="open" @enter="enter"></pm-room-door>
    <template v-if="view">
      <header class="room-bar">
        <h1 class="unseen">Room {{ view.code }}</h1>
        <nav class="segments" aria-label="What the projector shows">
          <label v-for="name in tabs" :key="name"><input type="radio" name="room-tab" :value="name" v-model="tab">{{ name }}</label>
        </nav>
        <p v-if="tab !== 'Class'" class="room-join">{{ shortAddress }} <b>{{ view.code }}</b></p>
      </header>
      <p v-if="trouble || view.problem" class="note warning" role="alert">{{ trouble || view.problem }}</p>
      <pm-room-class v-if="tab === 'Class'" :view="view" :act="act" :addresses="addresses" :address="address"
                     :short-address="shortAddress" @address="chosenAddress = $event"></pm-room-class>
      <pm-room-vote v-else-if="tab === 'Vote'" :view="view" :act="act" :lessons="lessons"></pm-room-vote>
      <section v-else-if="view.progress !== null" class="panel room-empty" role="status">
        <h2>Dealing generation {{ view.generations + 1 }}…</h2><progress :value="view.progress || null"></progress>
        <p class="muted">You will watch one run. The places go by the long run.</p>
      </section>
      <section v-else-if="!view.generations" class="panel room-empty">
        <h2>Nothing has been played yet</h2><p class="muted">Press Play when the class has handed in.</p>
      </section>
      <pm-room-race v-else-if="tab === 'Results'" :key="view.generations" :view="view" :names="names"></pm-room-race>
      <pm-room-history v-else-if="tab === 'Generations'" :view="view" :designs="designs"></pm-room-history>
      <pm-room-strategies v-else :view="view" :act="act"></pm-room-strategies>
      <pm-room-controls :view="view" :act="act" :most="most" @play="play" @leave="leave" @close="close"></pm-room-controls>
    </template>
  </div>
</template>

<script>
module.exports = {
  data: () => ({
    rooms: null, view: null, trouble: "", chosenAddress: "", tab: "Class",
    tabs: ["Class", "Vote", "Results", "Generations", "Strategies"],
  }),
  computed: {
    // Where phones can find this server: as this browser does, unless that address is this computer's own.
    addresses() {
      return (pm.isLoopback() ? this.view.shared : [pm.url("")]).map((root) => `${root.replace(/\/$/, "")}/join`);
    },
    address() {
      return this.addresses.includes(this.chosenAddress) ? this.chosenAddress : this.addresses[0] ?? pm.url("/join");
    },
    shortAddress() { return this.address.replace("http://", ""); },
    names() { return Object.fromEntries(this.view.students.map(({ id, name }) => [id, name])); },
  },
  async created() {
    const code = new URLSearchParams(location.search).get("code");
    await this.list();
    if (code) this.enter(code);
  },
  beforeDestroy() {
    this.watch?.close();
    if (this.view) localStorage.setItem(pm.shownRoom, this.view.code);
  },
  methods: {
    async attempt(work) {
      try {
        await work();
        return true;
      } catch (error) {
        pm.notify(error.message, true);
        return false;
      }
    },
    list() { return this.attempt(async () => (this.rooms = (await pm.rooms.ask("")).rooms)); },
    open() { this.attempt(async () => this.enter((await pm.rooms.ask("", {})).code)); },
    enter(code) {
      this.watch?.close();
      this.watch = new pm.RoomWatch(code, "teacher", { every: 500, onView: this.show, onTrouble: this.meet });
      if (pm.isAt("/room")) pm.replaceAddress(`/room?code=${encodeURIComponent(code)}`);
    },
    show(view) {
      if (!this.view) localStorage.setItem(pm.shownRoom, view.code);
      if (!this.view) this.tab = view.vote && !view.vote.closed ? "Vote" : view.generations ? "Results" : "Class";
      this.view = Object.freeze({ ...view, showEnds: performance.now() + 1000 * view.show.left });
    },
    meet(error) {
      this.trouble = error ? `${error.message} Trying again…` : "";
      if (![403, 404].includes(error?.status)) return;
      pm.notify(error.message, true);
      this.leave();
    },
    act(action, body) {
      document.querySelector("#messages .error")?.remove(); // It was about an earlier action.
      return this.attempt(() => this.watch.act(action, body));
    },
    async play() {
      const isVoting = this.view.vote && !this.view.vote.closed;
      if (await this.act("play")) this.tab = "Results";
      if (isVoting && this.view.vote?.closed) pm.notify("The vote is closed. Its count is under Vote.");
    },
    async close() {
      this.watch.close();
      if (await this.act("close")) this.leave();
      else this.enter(this.view.code);
    },
    leave() {
      this.watch.close();
      Object.assign(this, { view: null, rooms: null, trouble: "" });
      pm.replaceAddress("/room");
      this.list();
    },
  },
};
</script>
