"""How agents change their minds. Users choose a rule by name, so nothing here is public."""
