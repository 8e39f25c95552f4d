"""The main page: a population, live."""
