"""Fit a sum of terms, and report on it."""
