"""Solara's server, set up to run offline and to be shared with a class."""
