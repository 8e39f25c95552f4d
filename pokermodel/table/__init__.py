"""Seating strategies and playing a hand, recording it, and asking a strategy what it would do."""
