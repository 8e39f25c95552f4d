<template><span hidden></span></template>

<script>
module.exports = {
  mounted() {
    pm.onSearchShown = (key, search) => this.search_shown({ key, search });
    this.named(pm.tabName);
  },
  methods: {
    jupyter_call(name, args, buffers) {
      pm[name](...args, ...(buffers || []));
    },
  },
};
</script>
