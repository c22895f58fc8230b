"""Read one file, and check and clean what it says before any of it reaches the record."""

import hashlib
from dataclasses import dataclass, field

from cingulum.errors import InvalidInput
from cingulum.files import encodings, markdown
from cingulum.files.folder import Folder, stem
from cingulum.files.linked import entry_of, packed
from cingulum.files.markdown import Sheet
from cingulum.intake import gate, remember
from cingulum.intake.redaction import redact
from cingulum.records import Link, Memory
from cingulum.store.mirror import Tracked


@dataclass(slots=True)
class Page:
    """A file's text, or the `fault` that kept it from being read."""

    path: str
    stamp: str
    digest: str = ""
    text: str = ""
    fault: str = ""
    cleaner: gate.Gate = field(default_factory=gate.Gate)

    def sheet(self) -> Sheet:
        if self.fault:
            raise InvalidInput(self.fault)
        try:
            sheet = markdown.read(self.text)
        except InvalidInput:
            self.refuse_conflicts()
            raise
        if "scope" in sheet.values:
            remember.scope_to_write(sheet.values["scope"])
        return sheet

    def refuse_conflicts(self, known: str = "") -> None:
        """A memory may be about git's markers, so only new ones count."""
        if markdown.conflicts(self.text) > max(markdown.conflicts(known), markdown.own_conflicts(self.text)):
            raise InvalidInput("has a merge conflict; choose one side and remove the markers")

    def wording(self, sheet: Sheet, known: Memory | None = None) -> tuple[str, str]:
        """The title and body without secrets."""
        self.refuse_conflicts(known.body if known else "")
        found = sheet.wording(None if markdown.is_memory(sheet.fields) else stem(self.path))
        return found if known and found == (known.title, known.body) else self.cleaner.wording(*found)

    def record(self, row: Tracked, sheet: Sheet, links: list[Link], loose: list[list[str]]) -> None:
        """Note in the row that this page has been taken in."""
        row.path, row.stamp, row.digest, row.status = self.path, self.stamp, self.digest, "present"
        row.kept = self.cleaner.clean(sheet.own_lines(row.key), "the front matter")
        row.links, row.loose = packed(links), [self._cleaned(each) for each in loose]
        row.problem, row.shown, row.behind = "", "", True
        if kinds := ", ".join(dict.fromkeys(self.cleaner.redacted)):
            row.problem = f"holds a secret ({kinds}), which was kept out of the brain; take it out of the file"

    def refuse(self, row: Tracked, cause: object) -> None:
        row.path, row.stamp, row.digest, row.status = self.path, self.stamp, "", "present"
        row.problem = redact(str(cause)).text

    def _cleaned(self, loose: list[str]) -> list[str]:
        """A name of ours such as `the-api-key-5d1c0b9e2a77` looks like a secret, and is not one."""
        is_ours = markdown.is_our_id(entry_of(loose).id)
        return loose if is_ours else [loose[0], self.cleaner.clean(loose[1], "a link")]


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def read(folder: Folder, path: str) -> Page | None:
    """None if there is no such file."""
    if (stamp := folder.stamp(path)) is None:
        return None
    try:
        data, stamp = folder.read(path)
        return Page(path, stamp, digest_of(data), encodings.decode(data))
    except FileNotFoundError:
        return None
    except OSError as error:
        return Page(path, stamp, fault=f"cannot be read: {error.strerror}")
    except InvalidInput as error:
        return Page(path, stamp, fault=str(error))
