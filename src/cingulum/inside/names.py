"""What an id goes by, read from the record when it is shown, so that a report need keep no words."""

import json
from dataclasses import dataclass

from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, NotFound
from cingulum.store import browsing, lookup, veiling

TITLE_CHARACTERS = 160
# The fields in which the kinds of entry keep their words.
_WORDS = ("title", "task", "text", "question", "name")


@dataclass(frozen=True, kw_only=True)
class Name:
    """`sort` is "memory", "turn" or an entry's kind. A forgotten turn has no `title`."""

    id: str
    sort: str
    title: str
    state: str
    session: str | None = None
    is_reworded: bool = False


class Names:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def of(self, id: str, version: int | None = None) -> Name | None:
        """By an id or its first characters; None if nothing has it. A memory has the title of that `version`."""
        try:
            what, row = lookup.resolve(self._desk.store, id, ("memory", "turn", "entry"))
        except (NotFound, InvalidInput):
            return None
        if what == "memory":
            title = (version and browsing.title_then(self._desk.store, row.ordinal, version)) or row.title
            return Name(id=row.id, sort=what, title=title, state=row.state, is_reworded=title != row.title)
        if what == "turn":
            title = "" if row.state == "forgotten" else clipped(row.text)
            return Name(id=row.id, sort=what, title=title, state=row.state, session=row.session)
        if veiling.is_veiled(row):
            return None
        data = json.loads(row.data)
        title = next((data[name] for name in _WORDS if isinstance(data.get(name), str) and data[name]), row.key)
        return Name(id=row.id, sort=row.kind, title=clipped(title), state=row.state)


def clipped(text: str, most: int = TITLE_CHARACTERS) -> str:
    words = " ".join(text[: 4 * most].split())
    return words if len(words) <= most else f"{words[:most].rstrip()}…"
