"""The settings that decide a run, and their files."""
