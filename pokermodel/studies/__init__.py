"""Published experiments, run again. `pokermodel study` is their interface."""
