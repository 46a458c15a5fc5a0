"""Explorers join controls, a model and charts through one update loop."""
