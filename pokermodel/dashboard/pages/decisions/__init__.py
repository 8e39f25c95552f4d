"""The page of decision tables and trees."""
