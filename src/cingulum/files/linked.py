"""Between the links in the record and the entries that stand for them in files."""

from collections.abc import Collection, Sequence
from typing import Any, cast

from cingulum.files import folder, markdown, wikilinks
from cingulum.files.context import BATCH, Context, Synced
from cingulum.intake import linking
from cingulum.records import Link, LinkType
from cingulum.store import links, memories, mirror
from cingulum.store.mirror import Tracked
from cingulum.store.rows import batches, to_memory
from cingulum.store.write import Operation, Write


def packed(given: Collection[Link]) -> list[list[Any]]:
    return [[link.type, link.target, link.weight, link.made_by] for link in given]


def unpacked(row: Tracked) -> list[Link]:
    return [Link(type, target, weight, made_by=maker) for type, target, weight, maker in row.links]


def entry_of(loose: Sequence[str]) -> wikilinks.Entry:
    return wikilinks.entry(cast(LinkType, loose[0]), loose[1])


def stems(context: Context, ids: Collection[str]) -> dict[str, str]:
    found = {id: folder.stem(row.path) for id, row in context.mirror.of(ids).items()}
    unwritten = mirror.named(context.store, set(ids) - found.keys())
    return found | {id: markdown.slug(to_memory(row)) for id, row in unwritten.items()}


def resolve(context: Context, entries: Sequence[wikilinks.Entry]) -> tuple[list[Link], list[list[str]]]:
    """The entries that name a memory, and the others, which stay in the file. Those to the erased are dropped."""
    ids = {entry.id for entry in entries if entry.id}
    known = mirror.named(context.store, ids)
    erased = mirror.erased(context.store, ids - known.keys())
    found, loose = [], []
    for entry in entries:
        if entry.id in known:
            found.append(entry.to(entry.id))
        elif entry.id in erased:
            continue
        elif entry.stem and not markdown.is_our_id(entry.id) and (files := context.mirror.named(entry.stem)):
            found.append(entry.to(files[0].key))
        else:
            loose.append([entry.type, entry.text])
    return found, loose


def apply(write: Write, id: str, had: Collection[Link], has: Collection[Link]) -> None:
    """Do to the record what was done to the file. Links that the file never showed are left alone."""
    if (source := memories.with_id(write, id)) is None:
        return
    for link in set(had) - set(has):
        if target := memories.with_id(write, link.target):
            for edge in links.between(write, source.ordinal, target.ordinal):
                if (edge.source, edge.type, edge.made_by) == (source.ordinal, link.type, link.made_by):
                    links.drop(write, edge)
    linking.restore(write, source, [link for link in has if link not in had])


def tie_loose_ends(context: Context, tying: Operation, report: Synced) -> None:
    """A file may name a memory that arrived after it."""
    for some in batches([row.key for row in context.mirror.having("loose") if row.status == "present"], BATCH):
        context.check()
        with context.turn():
            tied = []
            for row in context.mirror.of(some).values():
                found, loose = resolve(context, [entry_of(each) for each in row.loose])
                if loose != row.loose:
                    row.links, row.loose, row.behind = row.links + packed(found), loose, True
                    tied.append((row, found))
            if tied:
                with context.desk.writing(tying, bulk=True) as write:
                    for row, found in tied:
                        apply(write, row.key, [], found)
                context.mirror.save(row for row, _ in tied)
                report.did(write.operation_id)
