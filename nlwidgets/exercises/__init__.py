"""Questions that answer back, and the file that keeps a student's attempts. Names load on first use."""

import lazy_loader

# The public `questions()` shares its name with a folder. Python binds a folder's name only when it first loads it.
from . import questions

del questions

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
