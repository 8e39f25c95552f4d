<template>
  <label class="button upload">
    <pm-icon name="upload"></pm-icon><span>{{ label }}</span>
    <input type="file" :accept="accept" :multiple="multiple" @change="read">
  </label>
</template>

<script>
module.exports = {
  methods: {
    async read({ target }) {
      const files = [...target.files], joined = new Blob(files);
      if (!files.length) return;
      const content = joined.size <= this.most ? [await joined.arrayBuffer()] : [];
      this.receive(files.map(({ name, size }) => [name, size]), content);
      target.value = ""; // So that the same file can be chosen again.
    },
  },
};
</script>
