"""Note what went into each prompt, what became of it, and what the audit found.

A turn may reach the shelf long after the loop saw it, so a note names it by a mark, and is tied to it when read. A
mark is a checksum of redacted words: it finds them on the shelf while they are there, and is no copy of them.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal
from zlib import crc32

from cingulum.cognition.faculty import Bid
from cingulum.cognition.fence import without_fenced
from cingulum.intake.desk import Desk
from cingulum.intake.redaction import redact
from cingulum.records import Finding, Hit
from cingulum.store.notes import Note
from cingulum.turn.session import Session

When = Literal["start", "message", "action"]

# Much more is redacted than marked, since a secret that is cut short may not be known for one.
READ_CHARACTERS, MARKED_CHARACTERS = 600, 120
# As far as the audit reads.
SEARCHED_CHARACTERS = 100_000
# The messages of these findings are the audit's own words. The others quote the reply, a memory or a setting.
_IN_OWN_WORDS = ("claim", "denial", "praise")
_ID = re.compile(r"\b[a-z][a-z2-7]{19}\b")
_QUOTED = re.compile(r'"(.+)"')


def mark(redacted: str) -> str:
    return _checksum("".join(redacted[:READ_CHARACTERS].split())[:MARKED_CHARACTERS])


def passage(marked: Sequence[Any], text: str) -> str:
    """The words of the text that a finding was about, or nothing if they are not there."""
    length, checksum = marked
    text = " ".join(text[:SEARCHED_CHARACTERS].split())
    pieces = (text[start : start + length] for start in range(len(text) - length + 1))
    return next((piece for piece in pieces if _checksum(piece) == checksum), "")


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


class Noting:
    """The notes of one exchange. Only a session that is captured may be given one."""

    def __init__(self, desk: Desk, session: Session, *, is_coming: bool = False) -> None:
        """What is said at a session's start goes with the message that `is_coming`."""
        self._desk = desk
        self._session = session.id
        self._exchange = f"{session.started:.0f}.{session.messages + is_coming}"
        self._at: datetime = desk.clock()

    def message(self, text: str) -> None:
        self._note("message", self._mark(text), {})

    def bids(self, chosen: Sequence[Bid], when: When, versions: Mapping[str, int]) -> None:
        for bid in chosen:
            if bid.hit:
                self.hit(bid.hit, versions.get(bid.hit.id), when, bid.by)
            else:
                # The key of one of the loop's own bids begins with what it is. A faculty's may hold a name.
                by, ids = bid.by or bid.key.partition(" ")[0], _ID.findall(bid.key) if bid.by else []
                self._note("shown", "".join(ids[:1]), {"by": by, "when": when})

    def hit(self, hit: Hit, version: int | None, when: When, by: str) -> None:
        detail = {"by": by, "when": when, "label": hit.label, "version": version, "owner": hit.owner}
        self._note("shown", hit.id, {name: value for name, value in detail.items() if value})

    def reply(self, text: str, findings: Sequence[Finding]) -> None:
        self._note("reply", self._mark(text), {"findings": list(map(_described, findings))})

    def calls(self, used: Sequence[str], ignored: Sequence[str]) -> None:
        for id in (*used, *ignored):
            self._note("call", id, {"used": id in used})

    def _mark(self, text: str) -> str:
        return mark(redact(without_fenced(text)[:READ_CHARACTERS]).text)

    def _note(self, what: Literal["message", "reply", "shown", "call"], subject: str, detail: dict[str, Any]) -> None:
        self._desk.churn.note(Note(self._session, self._exchange, self._at, what, subject, detail))


def _described(finding: Finding) -> dict[str, Any]:
    quote = " ".join(redact(finding.quote.removesuffix("…")).text.split())
    named = _QUOTED.search(finding.message) if finding.kind == "number" else None
    # By its place, since a few digits could be worked out from their checksum.
    figure = re.search(re.escape(named[1]), quote) if named else None
    return {
        "kind": finding.kind,
        "quote": (len(quote), _checksum(quote)),
        "message": finding.message if finding.kind in _IN_OWN_WORDS else "",
        "figure": figure.span() if figure else (0, 0),
        "memory": finding.memory,
    }
