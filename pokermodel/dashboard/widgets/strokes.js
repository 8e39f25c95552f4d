// Following a pointer across the 13×13 grid of starting hands. A place is a column and a row, with fractions.

pm.strokes = {
  place(grid, event) {
    const { left, top, width, height } = grid.getBoundingClientRect();
    return [(13 * (event.clientX - left)) / width, (13 * (event.clientY - top)) / height];
  },

  cellAt: (x, y) => (Math.min(x, y) >= 0 && Math.max(x, y) < 13 ? 13 * Math.floor(y) + Math.floor(x) : null),

  // A quick hand skips cells between events. Corners do not count, so a diagonal paints only itself.
  cellsAlong([fromX, fromY], [toX, toY]) {
    const steps = Math.ceil(8 * Math.hypot(toX - fromX, toY - fromY)), cells = new Set();
    for (let step = 1; step <= steps; step++) {
      const x = fromX + ((toX - fromX) * step) / steps, y = fromY + ((toY - fromY) * step) / steps;
      const at = pm.strokes.cellAt(x, y);
      if (at !== null && Math.hypot((x % 1) - 0.5, (y % 1) - 0.5) < 0.48) cells.add(at);
    }
    return [...cells];
  },
};
