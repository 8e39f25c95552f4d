"""Lessons: a question to predict, something to run, and a short explanation."""
