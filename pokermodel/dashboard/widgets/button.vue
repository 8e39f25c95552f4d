<template>
  <button type="button" class="button" :class="[kind, { 'icon-only': icon_only }]" :disabled="disabled"
          :aria-label="icon_only ? label : null" :title="help || (icon_only ? label : null)"
          @click="(aim && isRepeat($event)) || press(aim)">
    <pm-icon v-if="icon" :name="icon"></pm-icon><span v-if="!icon_only">{{ label }}</span>
  </button>
</template>

<script>
module.exports = { methods: { isRepeat: (event) => pm.isRepeat(event) } };
</script>
