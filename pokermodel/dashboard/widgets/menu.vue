<template><pm-menu :label="label" :icon="icon" :items="items" @pick="pick($event)"></pm-menu></template>
