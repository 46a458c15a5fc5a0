"""Jupyter widgets, models and a course for learning non-linear regression.

Every public name is listed in `__init__.pyi` and loads on first use, so the import is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.2.0"
