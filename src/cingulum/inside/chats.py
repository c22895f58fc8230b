"""A chat as a page shows it again."""

from cingulum.attention.reach import Reach
from cingulum.records import StoredTurn
from cingulum.store import shelf


class Chats:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def ending(self, session: str, turns: int) -> list[StoredTurn]:
        return shelf.last(self._desk.store, session, turns)
