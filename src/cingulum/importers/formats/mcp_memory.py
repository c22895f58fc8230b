"""The MCP reference memory server's graph: entities with observations, and relations between them."""

from collections.abc import Iterator
from typing import Any

from cingulum.importers.items import Item, Note
from cingulum.importers.limits import BadRecord
from cingulum.importers.notes import state
from cingulum.importers.reading import Format, Record
from cingulum.importers.values import as_dict, as_json, as_list, first_text, require_dict


class McpMemory(Format):
    @staticmethod
    def recognises(value: Any) -> bool:
        return bool({"entityType", "relationType", "observations"} & as_dict(value).keys())

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        template = Note("", "", at=self.reading.entry.modified, line=record.line)
        relation = [first_text(fields, name) for name in ("from", "relationType", "to")]
        if all(relation):
            yield from state(template, relation_sentence(*relation))
        elif name := first_text(fields, "name"):
            kind, observations = first_text(fields, "entityType"), fields.get("observations")
            subject = f"{name} ({kind})" if kind else name
            for observation in as_list(observations) or [observations or None]:
                yield from state(template, as_json(observation), heading=subject)
        else:
            raise BadRecord("the record is neither an entity with a name nor a relation with from, to and relationType")


def relation_sentence(subject: str, relation: str, target: str) -> str:
    return f"{subject} {relation.replace('_', ' ')} {target}"
