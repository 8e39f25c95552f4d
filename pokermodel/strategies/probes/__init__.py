"""Finding the chance of each action that a strategy takes, by asking it."""
