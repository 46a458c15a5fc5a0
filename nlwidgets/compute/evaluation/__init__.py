"""Judge fits: folds, scores, tests and comparisons."""
