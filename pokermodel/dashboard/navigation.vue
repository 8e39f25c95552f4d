<template>
  <header class="top">
    <button class="button primary skip" @click="skip">Skip to the page</button>
    <a class="brand" :href="$url('/')" data-route><img :src="$url('/static/icon.svg')" alt=""><span>pokermodel</span></a>
    <nav aria-label="Pages">
      <a v-for="page in pages" :key="page.href" :href="$url(page.href)" data-route
         :aria-current="page.href === current ? 'page' : null">{{ page.title }}</a>
    </nav>
    <button class="button quiet icon-only" aria-label="Switch between light and dark"
            title="Switch between light and dark" @click="switchTheme"><pm-icon name="theme"></pm-icon></button>
  </header>
</template>

<script>
module.exports = {
  mounted() {
    this.reveal();
  },
  updated() {
    this.reveal();
  },
  methods: {
    // On a phone the links scroll sideways, and the current page's may be out of sight.
    reveal() {
      const nav = this.$el.querySelector("nav"), link = nav.querySelector("[aria-current]");
      nav.scrollLeft = link.offsetLeft - nav.offsetLeft - (nav.clientWidth - link.offsetWidth) / 2;
    },
    skip: () => document.getElementById("content").focus(),
    switchTheme: () => pm.switchTheme(),
  },
};
</script>
