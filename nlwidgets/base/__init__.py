"""What every part of the package may use: errors, notes, limits, array types, notation and progress."""
