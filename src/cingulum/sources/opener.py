"""How a peer's address is opened. The client lies in a higher layer, and is handed down."""

from collections.abc import Callable
from typing import Any

from cingulum.attention.reach import Reach


class Opener:
    """`open(address, token=…)` gives a context manager that has `changes`."""

    def __init__(self, _: Reach) -> None:
        self.open: Callable[..., Any] | None = None
