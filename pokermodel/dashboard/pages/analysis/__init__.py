"""Evolutionary analysis of strategies, or of a matrix."""
