"""Reads a transcript that is still being written, giving each turn the key that an import would."""

import json
from collections.abc import Iterator
from pathlib import Path

from cingulum.importers import entries
from cingulum.importers.formats.claude_code import ClaudeCode
from cingulum.importers.formats.codex import Codex
from cingulum.importers.items import Said
from cingulum.importers.limits import MAX_RECORD_CHARACTERS, BadRecord
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.times import Clock

FORMATS: dict[str, type[Format]] = {"claude-code": ClaudeCode, "codex": Codex}
# Enough of what was last read to tell a file that grew from one that was written anew.
_COMPARED_BYTES = 256


class Follower:
    """A reader's keys depend on all that came before, so it starts at the top and is then kept between looks."""

    def __init__(self, client: str, path: Path) -> None:
        self.path = path
        self.offset = 0
        self._format = FORMATS[client]
        self._reader: Format | None = None
        self._last_bytes = b""

    def was_rewritten(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(self.offset - len(self._last_bytes))
            return file.read(len(self._last_bytes)) != self._last_bytes

    def read(self, until: int | None = None) -> Iterator[Said]:
        """The turns since the last look, up to the byte `until`. `offset` is the end of the line that each is on."""
        if self._reader is None:
            self._reader = self._format(Reading(entries.on_disk(self.path), self.path.name, Clock()))
        with self.path.open("rb") as file:
            file.seek(self.offset)
            while (until is None or self.offset < until) and (line := file.readline(MAX_RECORD_CHARACTERS)):
                try:
                    value = json.loads(line.decode("utf-8-sig", "replace"), strict=False)
                except (ValueError, RecursionError):
                    if not line.endswith(b"\n") and len(line) < MAX_RECORD_CHARACTERS:
                        return  # Half written. The next look has the rest.
                    value = None
                self.offset += len(line)
                self._last_bytes = (self._last_bytes + line[-_COMPARED_BYTES:])[-_COMPARED_BYTES:]
                try:
                    yield from [item for item in self._reader.read(Record(value, 0)) if isinstance(item, Said)]
                except BadRecord:
                    continue  # `cingulum import` reports it, with its line.
