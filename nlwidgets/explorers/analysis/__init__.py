"""After the fit: checks of its residuals, curves of differences and ratios, and figures."""
