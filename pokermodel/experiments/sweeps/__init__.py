"""Sweeps: a grid of scenarios, run by workers into a folder from which a stopped sweep can resume."""
