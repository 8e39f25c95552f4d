<template>
  <header class="top" @keydown.esc="open = false">
    <button class="button primary skip" @click="skip">Skip to the page</button>
    <a class="brand" :href="$url('/')" data-route><img :src="$url('/static/icon.svg')" alt=""><span>pokermodel</span></a>
    <button class="button quiet pages" :aria-expanded="String(open)" :aria-label="`Pages: ${current}`"
            @click="open = !open">{{ current }}</button>
    <nav aria-label="Pages" :class="{ open }" @click="open = false">
      <div v-for="group in groups" :key="group.purpose" role="group" :aria-label="group.purpose">
        <span aria-hidden="true">{{ group.purpose }}</span>
        <a v-for="page in group.pages" :key="page.href" :href="$url(page.href)" data-route
           :aria-current="page.title === current ? 'page' : null">{{ page.title }}</a>
      </div>
    </nav>
    <p class="compiling" aria-live="polite"><span v-if="status">{{ status }}</span></p>
    <button class="button quiet icon-only" aria-label="Switch between light and dark"
            title="Switch between light and dark" @click="switchTheme"><pm-icon name="theme"></pm-icon></button>
  </header>
</template>

<script>
module.exports = {
  data: () => ({ open: false }), // On a phone the links fold into a menu.
  methods: {
    skip: () => document.getElementById("content").focus(),
    switchTheme: () => pm.switchTheme(),
  },
};
</script>
