<template>
  <div class="range-grid" role="group" :aria-label="label"
       @pointerdown="press" @pointermove="drag" @pointerup="lift" @pointercancel="stroke = null" @keydown="move">
    <button v-for="(name, at) in names" :key="name" type="button" :tabindex="at === focus ? 0 : -1"
            :class="{ pair: at % 14 === 0 }" :style="{ '--weight': shown[at] }"
            :aria-pressed="shown[at] === 1 ? 'true' : shown[at] ? 'mixed' : 'false'"
            :title="shown[at] % 1 ? `${+(100 * shown[at]).toPrecision(3)}%` : null"
            @focus="focus = at" @click="activate($event, at)">{{ name }}</button>
  </div>
</template>

<script>
module.exports = {
  // `sent` holds the strokes that the server has yet to answer, which are drawn meanwhile.
  data: () => ({ focus: 0, stroke: null, sent: [] }),
  computed: {
    shown() {
      const weights = [...this.state.weights];
      for (const { cells, weight } of [...this.sent, ...(this.stroke ? [this.stroke] : [])]) {
        for (const at of cells) weights[at] = weight;
      }
      return weights;
    },
  },
  watch: {
    state(now, before) {
      this.sent.splice(0, now.answers - before.answers);
    },
  },
  methods: {
    strokeFrom(at) {
      return { cells: [at], weight: this.shown[at] === this.brush ? 0 : this.brush };
    },
    send(stroke) {
      this.sent.push(stroke);
      this.receive({ names: stroke.cells.map((at) => this.names[at]), erase: !stroke.weight });
    },
    press(event) {
      const place = pm.strokes.place(this.$el, event), at = pm.strokes.cellAt(...place);
      if (event.button || !event.isPrimary || at === null) return;
      this.$el.setPointerCapture(event.pointerId);
      this.stroke = { ...this.strokeFrom(at), place, pointer: event.pointerId };
    },
    drag(event) {
      if (this.stroke?.pointer !== event.pointerId) return;
      const crossed = pm.strokes.cellsAlong(this.stroke.place, (this.stroke.place = pm.strokes.place(this.$el, event)));
      this.stroke.cells.push(...crossed.filter((at) => !this.stroke.cells.includes(at)));
    },
    lift(event) {
      if (this.stroke?.pointer !== event.pointerId) return;
      this.send(this.stroke);
      this.stroke = null;
    },
    activate(event, at) {
      // A key or a screen reader. A pointer has painted already.
      if (!event.detail) this.send(this.strokeFrom(at));
    },
    move(event) {
      const from = this.focus, x = from % 13, y = Math.floor(from / 13);
      const to = {
        ArrowLeft: [x - 1, y], ArrowRight: [x + 1, y], ArrowUp: [x, y - 1], ArrowDown: [x, y + 1],
        Home: [0, y], End: [12, y],
      }[event.key];
      if (!to || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const at = pm.strokes.cellAt(...to);
      if (at === null) return;
      this.$el.children[at].focus();
      if (!event.shiftKey) return;
      const first = Math.min(from, at), last = Math.max(from, at);
      const cells = to[1] === y ? Array.from({ length: last - first + 1 }, (_, step) => first + step) : [from, at];
      this.send({ cells, weight: this.shown[from] ? this.brush : 0 });
    },
  },
};
</script>
