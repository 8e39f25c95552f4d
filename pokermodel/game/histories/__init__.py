"""Hand histories: PHH, and poker sites' own text, which `sites` turns into PHH's fields."""
