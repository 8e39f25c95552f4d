<template><span hidden></span></template>

<script>
module.exports = {
  methods: {
    jupyter_call(name, args, buffers) {
      pm[name](...args, ...(buffers || []));
    },
  },
};
</script>
