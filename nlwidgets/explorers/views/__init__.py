"""The charts and readouts that several explorers share."""
