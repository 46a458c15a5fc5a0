"""Models and fits, on numpy, scipy and pandas. Nothing here knows a widget."""
