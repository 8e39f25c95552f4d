<template>
  <div class="copy">
    <div class="row spread">
      <h3>{{ label }}</h3>
      <button class="button" :aria-label="'Copy ' + label" @click="copy">
        <pm-icon :name="copied ? 'check' : 'copy'"></pm-icon><span>{{ copied ? "Copied" : "Copy" }}</span>
      </button>
    </div>
    <pre ref="text" tabindex="0" role="textbox" aria-readonly="true" :aria-label="label">{{ shown }}</pre>
  </div>
</template>

<script>
module.exports = {
  data: () => ({ copied: false }),
  computed: {
    shown() {
      return this.text.startsWith("/") ? pm.url(this.text) : this.text;
    },
  },
  methods: {
    copy() {
      // The newer clipboard interface is missing when a class joins over plain HTTP.
      getSelection().selectAllChildren(this.$refs.text);
      this.copied = document.execCommand("copy");
      setTimeout(() => (this.copied = false), 2000);
    },
  },
};
</script>
