<template>
  <dialog :aria-label="title" @close="dismiss()" @click.self="isRepeat($event) || $el.close()">
    <div class="stack">
      <header>
        <h2>{{ title }}</h2>
        <button class="button quiet icon-only" aria-label="Close" @click="$el.close()"><pm-icon name="close"></pm-icon></button>
      </header>
      <jupyter-widget :widget="children[0]"></jupyter-widget>
    </div>
  </dialog>
</template>

<script>
module.exports = {
  methods: { isRepeat: (event) => pm.isRepeat(event) },
  mounted() {
    this.$nextTick(() => this.$el.showModal());
  },
};
</script>
