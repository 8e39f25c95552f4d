"""Equity after the flop against random hands: `counting` defines it, and the rest make it fast."""
