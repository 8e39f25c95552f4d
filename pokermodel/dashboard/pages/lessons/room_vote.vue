<template>
  <pm-lesson-vote :lesson="lesson" :explained="explained"></pm-lesson-vote>
</template>
