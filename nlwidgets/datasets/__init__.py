"""The course's data sets, simulated ones with a known truth, and a reader for the user's own files."""

from .bundled import auto, bikeshare, prostate, wage
from .downloaded import DataUnavailable, colombia, heart_failure
from .simulated import CURVES, SHAPES, simulated_classes, simulated_curve

__all__ = [
    "CURVES",
    "SHAPES",
    "DataUnavailable",
    "auto",
    "bikeshare",
    "colombia",
    "heart_failure",
    "prostate",
    "simulated_classes",
    "simulated_curve",
    "wage",
]
