"""What a client has read from its own files, on its way to a server."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from cingulum.importers.items import Conversation, Document, Item, Note, Said
from cingulum.importers.limits import BadRecord
from cingulum.importers.reading import Format, Record
from cingulum.importers.values import as_dict

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_MARK = "cingulum_parcel"
_KINDS = {"conversation": Conversation, "said": Said, "note": Note, "document": Document}


def line(item: Conversation | Said | Note | Document) -> bytes:
    kind = type(item).__name__.lower()
    # As a string, the item is not opened by the reader of large records.
    fields = json.dumps(adapter(_KINDS[kind]).dump_python(item, warnings=False), default=lambda at: at.isoformat())
    return json.dumps({_MARK: kind, "item": fields}).encode() + b"\n"


class Parcel(Format):
    @staticmethod
    def recognises(value: Any) -> bool:
        return _MARK in as_dict(value)

    def read(self, record: Record) -> Iterator[Item]:
        fields = as_dict(record.value)
        try:
            item = adapter(_KINDS[fields[_MARK]]).validate_python(json.loads(fields["item"]))
        except (KeyError, TypeError, ValueError, RecursionError):
            raise BadRecord("the record is not a conversation, a turn or a note") from None
        if isinstance(item, Said) and not item.turn.key:
            raise BadRecord("the turn has no key")
        yield item


@cache
def adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
