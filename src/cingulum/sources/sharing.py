"""The memories that this brain passes on, in the order in which they changed."""

import re

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.records import MAX_REQUEST_BYTES
from cingulum.reports import Changed, Shared
from cingulum.sources import lineage
from cingulum.store import feed, memories, sharing
from cingulum.store.store import Store

LARGEST_PAGE = 1000
# JSON may spend six bytes on a character.
PAGE_CHARACTERS = MAX_REQUEST_BYTES // 8


def changes(store: Store, since: str, limit: int) -> Changed:
    head, limit = feed.head(store), min(gate.count(limit, "the limit"), LARGEST_PAGE)
    mark = lineage.brain_mark(head.epoch)
    if not (given := re.fullmatch(r"(?:(\w+):([0-9]{1,18}))?", gate.text(since, "since"))):
        raise InvalidInput("since must be empty, or the `next` of an earlier page")
    # After a restore, the same numbers name other changes.
    after = int(given[2]) if given[1] == mark and int(given[2]) <= head.feed else 0
    changed = sharing.changed(store, after, head.feed, limit + 1)
    seen = None if store.scope == scopes.EVERY else scopes.lineage(store.scope)
    rows = {
        ordinal: row
        for ordinal, row in memories.with_ordinals(store, {each.ordinal for each in changed}).items()
        if row.state == "current" and row.standing != "quarantined" and (seen is None or row.scope in seen)
    }
    ordinals: dict[int, None] = {}
    size, more = 0, False
    for count, each in enumerate(changed):
        if more := count == limit or size > PAGE_CHARACTERS:
            break
        size += len(rows[each.ordinal].body) if each.ordinal in rows else 0
        ordinals[each.ordinal], after = None, each.number
    passed = [rows[each] for each in ordinals if each in rows]
    descents = lineage.of(store, passed, head.epoch)
    return Changed(
        memories=tuple(
            Shared(
                number=row.ordinal,
                lineage=tuple(sorted(descents[row.id])),
                **{name: row._mapping[name] for name in ("title", "body", "kind", "about", "scope", "at")},
            )
            for row in passed
        ),
        withdrawn=tuple(each for each in ordinals if each not in rows),
        next=f"{mark}:{after if more else head.feed}",
        more=more,
    )
