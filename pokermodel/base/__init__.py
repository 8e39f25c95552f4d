"""What every package needs: errors, limits, names, settings and keyed random numbers."""
