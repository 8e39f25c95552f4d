"""Sweeps: a grid of scenarios, run by workers into a folder that survives any stop."""
