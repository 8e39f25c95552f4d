"""Reading text, tables and exact numbers as people save them, and writing files safely."""
