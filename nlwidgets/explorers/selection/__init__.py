"""Explorers for judging models and choosing among them."""
