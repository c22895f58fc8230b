"""From the record to the files: write, move and remove them, and never over a change that has not been taken in."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from cingulum.errors import InvalidInput
from cingulum.files import encodings, folder, linked, listing, markdown, marks, wikilinks
from cingulum.files.context import Context, Synced
from cingulum.files.folder import UNSURE, Changed
from cingulum.files.inward import Inward
from cingulum.files.markdown import Sheet
from cingulum.files.reading import digest_of
from cingulum.records import Link, Memory
from cingulum.store import links, memories, mirror
from cingulum.store.mirror import Position, Tracked
from cingulum.store.rows import digest, to_memory

_EDITABLE = ("title", "body", "kind", "about", "scope", "at", "state")


class Outward:
    """One pass. `failures` says what could not be written, and `needs_scan` that files are not where they were."""

    def __init__(self, context: Context, report: Synced) -> None:
        self._context, self._folder, self._report = context, context.folder, report
        self._blocked: dict[str, bool] = {}
        self.failures: list[str] = []
        self.needs_scan = False

    def show(self, ordinals: Collection[int], position: Position) -> None:
        """Bring these memories' files up to date, and save `position`. The caller has the turn."""
        context, self._blocked = self._context, {}
        stored, rows = self._fetch(ordinals)
        if unread := [row.path for row in rows.values() if self._is_unread(row)]:
            Inward(context, self._report).take(unread)
            stored, rows = self._fetch(ordinals)
        outgoing = links.outgoing(context.store, list(stored))
        stems = linked.stems(context, {link.target for some in outgoing.values() for link in some})
        new_lines, relist = [], False
        for ordinal, row in rows.items():
            is_new = row.status == "absent"
            try:
                row.behind = not self._show(row, stored[ordinal], outgoing.get(ordinal, []), stems)
            except (Changed, FileNotFoundError):
                row.behind = True
            except (OSError, InvalidInput) as error:
                row.behind = True
                self.failures.append(f"memories/{row.path} cannot be written: {getattr(error, 'strerror', error)}.")
            is_listed = row.status != "absent" and stored[ordinal].state != "forgotten"
            line = listing.line(stored[ordinal], row.path) if is_listed else ""
            if (listed := line and digest(line)) != row.listed:
                relist |= bool(row.listed) or not is_new
                new_lines.append(line)
                row.listed = listed
        if relist or (new_lines and not listing.append(self._folder, new_lines)):
            position = position._replace(listing=False)
        context.mirror.save(rows.values(), position)

    def _fetch(self, ordinals: Collection[int]) -> tuple[dict[int, Memory], dict[int, Tracked]]:
        found = memories.with_ordinals(self._context.store, ordinals)
        stored = {ordinal: to_memory(found[ordinal]) for ordinal in sorted(found)}
        known = self._context.mirror.of([memory.id for memory in stored.values()])
        return stored, {
            ordinal: known.get(memory.id) or Tracked(f"{memory.about}/{markdown.slug(memory)}.md", memory.id, ordinal)
            for ordinal, memory in stored.items()
        }

    def _is_unread(self, row: Tracked) -> bool:
        """Edited by hand; or where a new file should go there is one already, which a crash may have left."""
        stamp = self._folder.stamp(row.path) if row.status in ("present", "absent") else None
        return stamp is not None and (row.status == "absent" or stamp != row.stamp)

    def _show(self, row: Tracked, memory: Memory, its_links: list[Link], stems: Mapping[str, str]) -> bool:
        """False if it must be tried again."""
        memory = marks.shown(row, memory)
        if row.problem or row.status in ("missing", "displaced"):
            return True
        if row.status == "present" and (stamp := self._folder.stamp(row.path)) != row.stamp.rstrip(UNSURE):
            self.needs_scan |= stamp is None
            return False
        if memory.state == "forgotten":
            if row.status == "present":
                self._folder.remove(row.path)
            row.status = "absent"
            return True
        shown = [*wikilinks.written(its_links, stems), *((type, text) for type, text in row.loose)]
        fresh = markdown.render(memory, shown, row.kept)
        if not self._place(row, memory):
            return False
        if row.status == "absent":
            self._write(row, fresh.encode(), None)
        elif row.shown != digest(fresh):
            self._revise(row, memory, shown, fresh)
        row.status, row.shown, row.version = "present", digest(fresh), memory.version
        row.links = linked.packed(its_links)
        return True

    def _place(self, row: Tracked, memory: Memory) -> bool:
        """A file follows its memory into another about-folder. One in a folder of the user's own stays there."""
        path = row.path
        if folder.about(path) not in (None, memory.about):
            path = f"{memory.about}/{path.partition('/')[2]}"
        if row.status == "absent" or path != row.path:
            if self._is_blocked(folder.top(path)):
                return False
            path = self._folder.free(path)
            if row.status == "present":
                self._folder.move(row.path, path)
            row.path = path
        return True

    def _is_blocked(self, top: str) -> bool:
        """Writing into a folder that has gone would hide its loss, and stand in the way of putting it back."""
        if top not in self._blocked:
            within, known = top if self._folder.has("") else "", self._context.mirror
            is_bare = self._folder.is_bare(within)
            unnoticed = is_bare and known.count(within, 1) > 0
            self._blocked[top] = unnoticed or (is_bare and known.count(within, 1, ["missing"]) > 0)
            self.needs_scan |= unnoticed
        return self._blocked[top]

    def _revise(self, row: Tracked, memory: Memory, shown: list[tuple[str, str]], fresh: str) -> None:
        data, _ = self._folder.read(row.path)
        if digest_of(data) != row.digest:
            row.stamp = ""
            raise Changed(row.path)
        text = encodings.decode(data)
        # An empty note may be one that its editor has yet to fill.
        if not text.strip() and memory.version == 1:
            return
        sheet = markdown.read(text)
        revised = sheet.showing(memory, shown) if text.strip() else fresh
        if revised != text and not self._differs_only_in_number(sheet, memory, shown, text):
            self._write(row, encodings.encode_like(revised, data), row.stamp)

    def _differs_only_in_number(self, sheet: Sheet, memory: Memory, shown: list[tuple[str, str]], text: str) -> bool:
        """Clones count versions apart, and would renumber a file for ever. Its number need only mean the same here."""
        number = sheet.values.get("version")
        if not number or sheet.showing(replace(memory, version=number), shown) != text:
            return False
        store = self._context.store
        meant = [mirror.version(store, stored, number) for stored in mirror.named(store, [memory.id]).values()]
        return all(getattr(each, name) == getattr(memory, name) for each in meant for name in _EDITABLE)

    def _write(self, row: Tracked, data: bytes, over: str | None) -> None:
        row.stamp, row.digest = self._folder.write(row.path, data, over), digest_of(data)
        self._report.written += 1
