<template>
  <div class="field" :class="['is-' + kind, { invalid: options.error, pending: options.badge === 'needs Reset' }]">
    <div class="label" :class="{ unseen: options.hide_label }">
      <input v-if="kind === 'checkbox'" v-bind="control" type="checkbox" v-model="draft" @change="send">
      <label :id="id + '-label'" :for="id">{{ label }}</label>
      <span v-if="options.badge" class="badge">{{ options.badge }}</span>
      <span v-if="kind === 'slider'" class="value">{{ options.shown || draft }}</span>
    </div>
    <input v-if="kind === 'text'" v-bind="control" type="text" v-model="draft"
           :inputmode="options.numeric ? 'decimal' : null" autocomplete="off" spellcheck="false"
           @input="typing = true" @change="send">
    <textarea v-else-if="kind === 'area'" v-bind="control" :rows="options.rows" v-model="draft" spellcheck="false"
              wrap="off" @input="sendAfterPause" @change="typing && send()"></textarea>
    <input v-else-if="kind === 'slider'" v-bind="control" type="range" :min="options.least" :max="options.most"
           :step="options.step" :aria-valuetext="options.shown || null" v-model="draft" @input="send">
    <select v-else-if="kind === 'select'" v-bind="control" v-model="draft" @change="send">
      <option v-if="!options.choices.includes(state.value)" value="" disabled>{{ options.placeholder }}</option>
      <option v-for="choice in options.choices" :key="choice" :value="choice">{{ choice }}</option>
    </select>
    <div v-else-if="kind === 'choice'" class="segments" role="radiogroup" :aria-labelledby="id + '-label'">
      <label v-for="choice in options.choices" :key="choice">
        <input type="radio" :name="id" :value="choice" :disabled="options.disabled" v-model="draft" @change="send">
        <span>{{ choice }}</span>
      </label>
    </div>
    <p v-if="options.error" :id="id + '-help'" key="error" class="help" role="alert">{{ options.error }}</p>
    <p v-else-if="options.help" :id="id + '-help'" key="help" class="help">{{ options.help }}</p>
  </div>
</template>

<script>
module.exports = {
  data: () => ({ draft: "", typing: false, waiting: false, again: false }),
  created() {
    this.draft = this.state.value;
  },
  computed: {
    id() {
      return `field-${this._uid}`;
    },
    control() {
      const { disabled, placeholder, error } = this.options;
      return { id: this.id, disabled, placeholder, "aria-invalid": !!error, "aria-describedby": `${this.id}-help` };
    },
  },
  watch: {
    state(now, before) {
      if (now.answers !== before.answers) this.waiting = false;
      if (this.again && !this.waiting) this.send();
      if (!this.waiting && !this.typing && !now.refused) this.draft = now.value;
    },
  },
  methods: {
    send() {
      clearTimeout(this.pause);
      this.typing = false;
      // A dragged slider sends a value only when the last was answered, so a slow page never falls behind.
      this.again = this.waiting && this.kind === "slider";
      this.waiting = true;
      if (!this.again) this.receive(String(this.draft));
    },
    sendAfterPause() {
      this.typing = true;
      clearTimeout(this.pause);
      this.pause = setTimeout(this.send, 500);
    },
  },
};
</script>
