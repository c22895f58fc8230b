"""Make one memory of two. The absorbed one keeps its words and its history, and leaves recall."""

from typing import Any

from sqlalchemy import Row

from cingulum.records import MERGED
from cingulum.store import links, memories
from cingulum.store.write import Write


def merge(write: Write, absorbed: Row[Any], survivor: Row[Any]) -> None:
    memories.change(write, absorbed, state="outdated", until=absorbed.at, replaced_by=survivor.id, reason=MERGED)
    has = {edge[:4] for edge in links.touching(write, [survivor.ordinal])}
    for edge in links.touching(write, [absorbed.ordinal]):
        # The link that led to the merge stays as it is, so that sleep does not try again after an undo.
        if (edge.other(absorbed.ordinal), edge.type, edge.made_by) != (survivor.ordinal, "related", "gate"):
            links.drop(write, edge)
        ends = [survivor.ordinal if end == absorbed.ordinal else end for end in edge[:2]]
        source, target = sorted(ends) if edge.made_by == "use" else ends
        moved = edge._replace(source=source, target=target)
        if source != target and moved[:4] not in has:
            links.put(write, moved)
