<template>
  <span class="cards" :class="size"><pm-card v-for="(face, at) in faces" :key="at" :face="face"></pm-card></span>
</template>
