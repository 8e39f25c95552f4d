"""The built-in strategies: a module or folder for each family."""
