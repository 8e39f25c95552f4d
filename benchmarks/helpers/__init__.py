"""What the benchmarks share: the timing method, and the rivals to time against."""
