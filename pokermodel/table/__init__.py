"""Seating strategies at a table, playing a hand, and recording it."""
