"""A progress bar that appears only once work has proved long."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE_SECONDS = 1.5


@contextmanager
def progress_bar(total: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount of work done."""
    started, done = time.monotonic(), 0
    bar: Any = None

    def tick(amount: int) -> None:
        nonlocal bar, done
        done += amount
        if bar is not None:
            bar.update(amount)
        elif shown and done < total and time.monotonic() - started > PATIENCE_SECONDS:
            from tqdm.auto import tqdm

            threadless = type("Bar", (tqdm,), {"monitor_interval": 0})
            bar = threadless(total=total, initial=done, desc="Cross-validating", unit="fold", leave=False)

    try:
        yield tick
    finally:
        if bar is not None:
            bar.close()
