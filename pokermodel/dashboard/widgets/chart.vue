<template>
  <figure class="chart" :class="{ clickable, scroll }" :aria-label="label">
    <div ref="plot" class="plot" :tabindex="scroll ? 0 : null"></div>
    <pm-chart-menu :label="label" :recorded="recorded" @pick="plot.download($event, label)" @record="record($event)"></pm-chart-menu>
  </figure>
</template>

<script>
module.exports = {
  mounted() {
    const onClick = (row, point) => {
      if (row) this.mark_clicked(row);
      if (point) this.point_clicked(point);
    };
    this.plot = new pm.Plot(this.$refs.plot, { fit: this.fit, onClick });
    this.draw();
  },
  beforeDestroy() {
    this.plot.close();
  },
  watch: { frame: "draw" },
  methods: {
    async draw() {
      const { number, spec, data } = this.frame;
      await this.plot.show(spec, JSON.parse(data));
      if (!this.plot.closed && !pm.leaving) this.drawn(number);
    },
  },
};
</script>
