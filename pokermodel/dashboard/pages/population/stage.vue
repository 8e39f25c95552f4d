<template>
  <div class="stage">
    <div class="transport">
      <div class="buttons">
        <button class="button" :class="{ primary: !playing }" @click="play"><pm-icon name="play"></pm-icon>Play</button>
        <button class="button" :class="{ primary: playing }" @click="pause"><pm-icon name="pause"></pm-icon>Pause</button>
        <button class="button" title="Play one round" @click="step"><pm-icon name="step"></pm-icon>Step</button>
        <button class="button" :class="{ wanted: setup.needsReset }" title="Go back to round 0, with the same seed"
                @click="pause(); reset()"><pm-icon name="reset"></pm-icon>Reset</button>
      </div>
      <div class="counter"><strong ref="counter">Round 0</strong><small ref="standing">&nbsp;</small></div>
      <div class="field speed">
        <div class="label"><label for="speed">Speed</label><span class="value">{{ speedWords }}</span></div>
        <input id="speed" type="range" min="0" :max="speeds.length - 1" :value="place" @input="notch = Number($event.target.value)"
               :aria-valuetext="speedWords" aria-describedby="speed-help">
        <p id="speed-help" class="help">A round is one {{ setup.played }} each.</p>
      </div>
      <div class="row tools">
        <jupyter-widget :widget="children[0]"></jupyter-widget>
        <button class="button" title="Keep this run on the charts, to compare with the next"
                @click="pinOnce"><pm-icon name="pin"></pm-icon>Pin</button>
      </div>
    </div>
    <jupyter-widget :widget="children[1]"></jupyter-widget>
    <p ref="tallies" class="tallies muted"></p>
    <div v-show="setup.learners" ref="learners" class="boards learners" :class="{ unsolved: learning[1].hidden }">
      <section v-for="panel in learning" v-show="!panel.hidden" :key="panel.name" class="panel" :class="panel.name" :aria-label="panel.title">
        <header><h2>{{ panel.title }} <b></b></h2><p class="muted">{{ panel.help }}<span></span></p></header>
        <pm-chart-menu :label="panel.title" @pick="view.learners.plots[panel.name].download($event, panel.title, [panel.help, ...setup.notes])"
                       @record="record($event)"></pm-chart-menu>
        <p class="reason muted"></p>
        <div class="plot"></div>
      </section>
      <footer class="row"><jupyter-widget :widget="children[3]"></jupyter-widget><jupyter-widget :widget="children[2]"></jupyter-widget></footer>
    </div>
    <div v-show="setup.cloud" ref="evolving" class="boards evolving">
      <section v-for="(panel, place) in evolving" v-show="panel.shown" :key="place" class="panel" :aria-label="panel.title">
        <header><h2>{{ panel.title }}</h2><p class="muted">{{ panel.help }}</p></header>
        <pm-chart-menu :label="panel.title" @pick="view.cloud.plots[place].download($event, panel.title, setup.notes)"
                       @record="record($event)"></pm-chart-menu>
        <div v-if="panel.axes.length" class="row axes">
          <label v-for="axis in panel.axes" :key="axis.label" class="field">{{ axis.label }}
            <select :value="axis.value" :aria-label="axis.label" @change="parameters(axis.choose($event.target.value))">
              <option v-for="name in axis.choices" :key="name">{{ name }}</option>
            </select>
          </label>
        </div>
        <div class="plot"></div>
      </section>
    </div>
    <div class="boards" :class="{ network: setup.onNetwork }">
      <section v-for="chart in charts" :key="chart.measure" class="panel" :class="chart.measure" :aria-label="chart.title">
        <header><h2>{{ chart.title }}</h2><p class="muted">{{ chart.help }}</p></header>
        <pm-chart-menu :label="chart.title" @pick="view.plots[chart.measure].download($event, chart.title, setup.notes)"
                       @record="record($event)"></pm-chart-menu>
        <ul v-if="chart.measure === 'share'" class="key">
          <li v-for="(colour, label) in setup.colours" :key="label">
            <button class="swatch" :style="{ '--colour': colour }" :aria-pressed="String(label === focus)"
                    title="Make this strategy stand out" @click="focus = label === focus ? '' : label">
              {{ label }} <b :data-label="label"></b>
            </button>
          </li>
        </ul>
        <div class="plot" :data-measure="chart.measure"></div>
      </section>
      <section class="panel agent-map" aria-label="Agents">
        <header><h2>Agents</h2><p class="muted"><span ref="stackShownBy">Size</span> shows stack. Click one.</p></header>
        <pm-chart-menu label="Agents" :formats="['PNG']" @pick="view.agentMap.download()" @record="record($event)"></pm-chart-menu>
        <div class="plot">
          <canvas ref="agentMap" tabindex="0" role="application"
                  aria-label="The agents. Arrow keys choose one, and Enter shows it."></canvas>
        </div>
      </section>
    </div>
  </div>
</template>

<script>
module.exports = {
  data: () => ({ playing: false, focus: "", notch: null, speeds: [1, 2, 4, 8, 15, 30, 60, 150, 500, 2000, Infinity] }),
  computed: {
    evolving() { return pm.Cloud.panels(this.setup.cloud); },
    learning() { return pm.Learners.panels(this.setup.learners); },
    place() { return this.notch ?? (this.setup.learners ? 8 : 4); }, // Learners need many more rounds.
    speedWords() {
      const speed = this.speeds[this.place];
      return speed === Infinity ? "flat out" : `${speed.toLocaleString("en")} round${speed > 1 ? "s" : ""}/s`;
    },
  },
  created() {
    const { notch = this.notch, focus } = this.setup.view;
    Object.assign(this, { notch, focus: focus in this.setup.colours ? focus : "" });
  },
  mounted() {
    this.view = new pm.LiveView(this.$el, this.$refs, (agent) => {
      this.pause();
      this.choose(agent);
    });
    this.player = new pm.Player({
      ask: (request) => this.ask({ ...request, ...this.view.seen() }),
      speed: () => this.speeds[this.place],
      onPlaying: (playing) => (this.playing = playing),
      view: this.view,
    });
    this.refresh();
  },
  beforeDestroy() {
    this.player.close();
    this.view.close();
  },
  watch: {
    setup: "refresh",
    luck: "refresh",
    notch: "keepView",
    focus() {
      this.keepView();
      this.refresh();
    },
    charts() {
      this.focus = "";
      this.refresh();
    },
  },
  methods: {
    play() { this.player.play(); },
    pause() { this.player.pause(); },
    step() { this.player.step(); },
    pinOnce(event) {
      if (pm.isRepeat(event)) return;
      this.pause();
      this.pin();
    },
    keepView() { this.keep({ notch: this.notch, focus: this.focus }); },
    refresh() {
      if (pm.isAt("/")) pm.replaceAddress(this.setup.address);
      this.view.configure(this.charts, this.setup, JSON.parse(this.luck), this.focus);
      this.player.refresh();
    },
  },
};
</script>
