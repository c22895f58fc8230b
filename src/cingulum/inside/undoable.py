"""Goals, reminders, routines and skills answer a change with the entry, and an Undo button needs the operation."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from cingulum.attention.reach import Reach
from cingulum.store import touched


class Identified(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T", bound=Identified)


class Undoable:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def do(self, change: Callable[[], T]) -> tuple[T, list[str]]:
        """The entry, and the operations that changed it: none if it was so already."""
        store, actor = self._desk.store, self._desk.actor
        before = touched.last_serial(store)
        entry = change()
        return entry, touched.operations_on(store, entry.id, actor, before)
