<!-- Keeps the address bar and Python's router in step. It replaces Solara's, which drops a path prefix. -->
<template><span hidden></span></template>

<script>
module.exports = {
  created() {
    history.scrollRestoration = "manual";
    solara.router = { push: (address) => (this.location = address) };
    this.follow();
    addEventListener("popstate", this.follow);
  },
  destroyed() {
    removeEventListener("popstate", this.follow);
  },
  methods: {
    follow() {
      this.location = pm.address();
    },
  },
  watch: {
    location(address) {
      if (address === pm.address()) return;
      if (!pm.isAt(address.split("?")[0])) scrollTo(0, 0);
      pm.pushAddress(address);
      dispatchEvent(new Event("solara.router"));
    },
  },
};
</script>
