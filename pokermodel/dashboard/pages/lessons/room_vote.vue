<template>
  <pm-lesson-vote :key="lesson" :lesson="lesson" :explained="explained" @reopened="predict_again()"></pm-lesson-vote>
</template>
