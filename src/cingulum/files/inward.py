"""From the files to the record: tell whose file each changed one is, and hand it on as an edit or an arrival."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from cingulum.errors import InvalidInput
from cingulum.files import arrivals, edits, folder, markdown, reading
from cingulum.files.arrivals import Arrival
from cingulum.files.context import Context, Synced, operation
from cingulum.files.markdown import Sheet
from cingulum.files.reading import Page
from cingulum.store import links, memories, mirror
from cingulum.store.mirror import Tracked

_OUR_NAME = re.compile(r"-[0-9a-f]{12}\.md$")
_UNNAMED = re.compile(r"(untitled|new (text )?(note|file|document))[ \d()-]*", re.IGNORECASE)


def in_order(paths: Sequence[str]) -> list[str]:
    """Of two files with one id, the one that still has our name for it is the original."""
    return sorted(paths, key=lambda path: (not _OUR_NAME.search(path), path))


class Inward:
    """One pass. Its arrivals are one operation, and each edit is another."""

    def __init__(self, context: Context, report: Synced) -> None:
        self._context, self._mirror, self._report = context, context.mirror, report
        self._arrivals: dict[str, Arrival] = {}
        self.adding = operation("adopt")

    def take(self, paths: Sequence[str]) -> None:
        with self._context.turn():
            for path in paths:
                self._context.check()
                if page := reading.read(self._context.folder, path):
                    self._take(page, self._mirror.at([path]).get(path))
            self._admit()

    def _admit(self) -> None:
        waiting, self._arrivals = list(self._arrivals.values()), {}
        if waiting:
            arrivals.admit(self._context, waiting, self.adding, self._report)

    def _take(self, page: Page, here: Tracked | None) -> None:
        if here and here.digest and here.digest == page.digest:
            if here.stamp != page.stamp:
                here.stamp = page.stamp
                self._mirror.save([here])
            return
        try:
            self._identify(page, page.sheet(), here)
        except InvalidInput as error:
            self._refuse(page, error)

    def _identify(self, page: Page, sheet: Sheet, here: Tracked | None) -> None:
        if sheet.id in self._arrivals:
            self._admit()
        stored = mirror.named(self._context.store, {id for id in (sheet.id, here and here.id) if id})
        resident = stored.get(here.key) if here else None
        is_empty = not page.text.strip()
        if resident and is_empty and (resident.title, resident.body) != sheet.wording(folder.stem(page.path)):
            raise InvalidInput("is empty; delete it to forget the memory, or run `cingulum files --restore`")
        is_whole = markdown.is_memory(sheet.fields)
        own = stored.get(sheet.id or "")
        # A file without an id, or with a slip in it, is still the memory that was at this path.
        if not own and resident and (not is_whole or sheet.values.get("written_at") == resident.written_at):
            own = resident
        if own and (row := self._claim(own, page)):
            self._edit(page, sheet, row, own, here)
            return
        if own and page.wording(sheet) == (own.title, own.body):
            raise InvalidInput(f"is a copy of {self._row_of(own).path}; change its text to make it a new memory")
        if is_empty and _UNNAMED.fullmatch(folder.stem(page.path)):
            self._vacate(here)
            self._mirror.save([Tracked(page.path, status="present", stamp=page.stamp)])
            return
        if is_whole and not own:
            arrival = arrivals.whole(self._context, page, sheet)
        else:
            arrival = arrivals.note(self._context, page, sheet, is_copy=own is not None)
            # A note that never got its front matter is known by its words, when it is moved or put back.
            for twin in mirror.worded_like(self._context.store, arrival.memory) if not own else ():
                if row := self._claim(twin, page):
                    self._edit(page, sheet, row, twin, here)
                    return
        self._vacate(here)
        self._arrivals[arrival.memory.id] = arrival

    def _edit(self, page: Page, sheet: Sheet, row: Tracked, stored: Row[Any], here: Tracked | None) -> None:
        was_at = row.path
        edits.take(self._context, page, sheet, row, stored, self._report)
        if row.path != page.path:
            return
        if here and here.key != row.key:
            self._vacate(here)
        self._mirror.save([row])
        if was_at != page.path:
            self._report.moved.append(stored.id)
            self._relink(stored.ordinal)

    def _row_of(self, stored: Row[Any], path: str = "") -> Tracked:
        return self._mirror.of([stored.id]).get(stored.id) or Tracked(path, stored.id, stored.ordinal)

    def _claim(self, stored: Row[Any], page: Page) -> Tracked | None:
        """The memory's row, unless its own file is still in its place and this is another."""
        row = self._row_of(stored, page.path)
        if row.status != "present" or row.path == page.path or self._context.folder.is_respelling(row.path, page.path):
            return row
        other = reading.read(self._context.folder, row.path)
        if other is None:
            return row
        return None if other.digest == row.digest or markdown.id_in(other.text) in (stored.id, None) else row

    def _vacate(self, here: Tracked | None) -> None:
        if here and here.id:
            here.status, here.problem = "displaced", ""
            self._mirror.save([here])
        elif here:
            self._mirror.drop([here.key])

    def _refuse(self, page: Page, error: InvalidInput) -> None:
        """A malformed file stays its memory's, so that the memory is neither forgotten nor written again."""
        row = self._mirror.at([page.path]).get(page.path)
        if not (row and row.id) and (id := markdown.id_in(page.text)):
            stored = mirror.named(self._context.store, [id]).get(id)
            if stored and stored.state != "forgotten" and (claimed := self._claim(stored, page)):
                self._vacate(row)
                row = claimed
        row = row or Tracked(page.path)
        page.refuse(row, error)
        self._mirror.save([row])

    def _relink(self, ordinal: int) -> None:
        """The files that link to a renamed one must name it anew."""
        store = self._context.store
        sources = {edge.source for edge in links.touching(store, [ordinal]) if edge.target == ordinal}
        rows = self._mirror.of([row.id for row in memories.with_ordinals(store, sources).values()]).values()
        for row in rows:
            row.behind = True
        self._mirror.save(rows)
