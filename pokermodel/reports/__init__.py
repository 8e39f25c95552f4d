"""Experiments with their HTML reports. This package joins `experiments` to `charts`."""
