"""Poker sites' own text, turned into the fields of PHH hands. The engine then checks them like any other."""
