"""Explorers of polynomials, steps and splines."""
