"""Worker processes, which give plain Python the use of more than one core."""
