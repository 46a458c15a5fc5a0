"""Judge typed equations: exactly where they are piecewise polynomials, and otherwise by sampling."""
