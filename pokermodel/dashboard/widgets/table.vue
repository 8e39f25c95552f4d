<template>
  <div class="table" :class="{ stacked }" tabindex="0">
    <table>
      <thead>
        <tr><th v-for="(name, at) in header" :key="at" scope="col" :class="{ number: at >= text_columns }">{{ name }}</th></tr>
      </thead>
      <tbody>
        <tr v-for="(row, r) in rows" :key="r">
          <td v-for="(cell, at) in row" :key="at" :class="{ number: at >= text_columns, marked: cell.marked }"
              :data-column="header[at]">
            <span :class="{ swatch: cell.colour }" :style="{ '--colour': cell.colour }">{{ cell.text }}</span>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
