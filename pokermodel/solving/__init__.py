"""Game trees, best replies and equilibria."""
