"""Explorers of nearest neighbours and of fits over two predictors."""
