"""The built-in learning rules, with a module for each family."""
