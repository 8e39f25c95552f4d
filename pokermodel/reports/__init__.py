"""Self-contained HTML reports, and `sweep`, which writes one. They join `experiments` to `charts`."""
