"""A module for each lesson."""
