"""Strategies at one table: matches, leagues, and a game against a person."""
