"""A round robin of handed-in files, each in a process of its own."""
