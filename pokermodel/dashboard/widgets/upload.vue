<template>
  <label class="button upload">
    <pm-icon name="upload"></pm-icon><span>{{ label }}</span>
    <input type="file" :accept="accept" @change="read">
  </label>
</template>

<script>
module.exports = {
  methods: {
    async read({ target }) {
      const [file] = target.files;
      if (!file) return;
      const content = file.size <= this.most ? [await file.arrayBuffer()] : [];
      this.receive({ name: file.name, size: file.size }, content);
      target.value = ""; // So that the same file can be chosen again.
    },
  },
};
</script>
