"""The organisations that a server's caller belongs to, as their own brain sees them."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from cingulum.errors import NotFound
from cingulum.recall.recall import Request
from cingulum.records import Found

T = TypeVar("T")
Read = TypeVar("Read", bound=Callable[..., Any])


class Circle(Protocol):
    def widen(self, request: Request, own: Found) -> Found:
        """What the caller's own brain found, merged with what the organisations find."""

    def gone(self, ids: list[str]) -> list[str]:
        """Those that no organisation still holds."""

    def look_up(self, read: Callable[[Any], T]) -> T | None:
        """What `read` gives for the first organisation's brain in which it does not raise NotFound."""


def or_in_organisations(read: Read) -> Read:
    """For a brain's method that only reads: an id that the caller lacks is looked for in their organisations."""

    @wraps(read)
    def reading(brain: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return read(brain, *arguments, **options)
        except NotFound:
            circle = brain._desk.circle
            if circle is None or (theirs := circle.look_up(lambda other: read(other, *arguments, **options))) is None:
                raise
            return theirs

    return cast(Read, reading)
