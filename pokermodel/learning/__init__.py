"""The learning rules. Users choose a rule by name, so nothing here is public."""
