"""Explorers of smoothing splines, local regression, MARS and additive models."""
