// Before the play: opening a room, and the screen that invites the class.

Vue.component("pm-room-dialog", {
  props: ["title"],
  mounted() { this.$el.showModal(); },
  template: `
    <dialog class="room-dialog" :aria-label="title" @close="$emit('close')">
      <div class="stack">
        <header><h2>{{ title }}</h2>
          <button class="button quiet icon-only" aria-label="Close" @click="$el.close()"><pm-icon name="close"></pm-icon></button>
        </header>
        <slot></slot>
      </div>
    </dialog>`,
});

Vue.component("pm-room-door", {
  props: ["rooms", "days"],
  methods: { open(event) { pm.isRepeat(event) || this.$emit("open"); } },
  template: `
    <section class="room-door">
      <h1>Let the class play</h1>
      <ol>
        <li><span class="chip">1</span><b>Students join</b> from their phones, with a nickname. There is nothing to install.</li>
        <li><span class="chip">2</span><b>Each paints a strategy:</b> the hands to raise and to call with, a raise size and a bluffing rate.</li>
        <li><span class="chip">3</span><b>You press Play.</b> Their strategies meet in one population. Then they revise, and meet again.</li>
      </ol>
      <button class="button primary" @click="open">Open a room</button>
      <p class="muted">Only this browser can control it. It is kept for {{ days }} days after its last use.
        Are you a student? <a href="join">Join a room</a>.</p>
      <button v-for="room in rooms" :key="room.code" class="button" @click="$emit('enter', room.code)">
        Return to {{ room.code }}
        <span class="muted">{{ $words.count(room.students, "student") }}, {{ $words.count(room.generations, "generation") }}</span>
      </button>
    </section>`,
});

Vue.component("pm-room-class", {
  props: ["view", "act", "addresses", "address", "shortAddress"],
  data: () => ({ chosen: null, nickname: "", removing: false }),
  computed: {
    qrCode: ({ view, address }) => `rooms/${view.code}/qr.svg?text=${encodeURIComponent(`${address}?code=${view.code}`)}`,
    ready: ({ view }) => view.students.filter((student) => student.ready).length,
    unrevised: ({ view }) => view.students.filter((student) => student.entered && !student.ready).length,
    crowding: ({ view }) => [12, 28, 48, 80].filter((most) => view.students.length > most).length,
  },
  methods: {
    choose(student) { Object.assign(this, { chosen: student, nickname: student.name, removing: false }); },
    async change(action) {
      const body = { student: this.chosen.id, nickname: this.nickname };
      this.chosen = null;
      await this.act(action, body);
    },
  },
  template: `
    <div class="room-class">
      <section class="room-invitation" :class="{ unreachable: !addresses.length }" aria-label="How to join">
        <p>On your phone, go to</p>
        <h2 :class="{ long: shortAddress.length > 28 }">{{ shortAddress }}</h2>
        <p>and enter the code</p>
        <strong class="room-code">{{ view.code }}</strong>
        <div class="room-qr"><img :src="qrCode" alt="A QR code that joins this room"></div>
        <p v-if="!addresses.length" class="note warning">Phones cannot reach this server, which listens only to this computer. Start it again with <code>pokermodel serve --host 0.0.0.0</code>. The room will still be here.</p>
        <select v-if="addresses.length > 1" aria-label="The network that phones are on" :value="address" @change="$emit('address', $event.target.value)">
          <option v-for="each in addresses" :key="each">{{ each }}</option>
        </select>
      </section>
      <section class="panel" aria-label="Students">
        <header class="row spread">
          <h2>{{ $words.count(view.students.length, "student") }} <span class="muted">· {{ ready }} handed in{{ view.generations ? " for generation " + (view.generations + 1) : "" }}</span></h2>
          <button class="button" :class="{ primary: view.locked }" @click="act('lock', { on: !view.locked })">{{ view.locked ? "Unlock the room" : "Lock the room" }}</button>
        </header>
        <ul v-if="view.students.length" class="room-students" :class="'crowding-' + crowding">
          <li v-for="student in view.students" :key="student.id">
            <button :class="{ ready: student.ready }" :style="{ '--colour': student.colour }" title="Rename or remove" @click="choose(student)">
              <i class="room-dot"></i>{{ student.name }}<span v-if="student.ready" class="unseen">, handed in</span><pm-icon v-if="student.ready" name="check"></pm-icon>
            </button>
          </li>
        </ul>
        <p v-else class="room-empty muted">{{ view.locked ? "The room is locked." : "Waiting for the first student…" }}</p>
        <p v-if="unrevised" class="muted room-aside">{{ $words.count(unrevised, "student") }} will play their last strategy unless they hand in again.</p>
      </section>
      <pm-room-dialog v-if="chosen && removing" key="remove" :title="'Remove ' + chosen.name + '?'" @close="chosen = null">
        <p>They will play no more. Past generations and their downloads keep their strategies and results, without their name. Lock the room to keep them from joining again.</p>
        <div class="row">
          <button class="button primary" @click="chosen = null">Keep them</button>
          <button class="button" @click="change('remove')">Remove them</button>
        </div>
      </pm-room-dialog>
      <pm-room-dialog v-else-if="chosen" :title="chosen.name" @close="chosen = null">
        <form class="stack" @submit.prevent="change('rename')">
          <label class="field"><span class="label">Nickname</span><input type="text" v-model="nickname" autofocus></label>
          <div class="row spread">
            <button class="button primary">Rename</button>
            <button type="button" class="button" @click="removing = true">Remove from the room…</button>
          </div>
        </form>
      </pm-room-dialog>
    </div>`,
});
