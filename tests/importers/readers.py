"""Writes sample files and reads them back, for the readers' tests."""

import json
from dataclasses import dataclass

from cingulum.importers.items import Note, Said
from cingulum.importers.sources import scan
from cingulum.records import Problem


@dataclass
class Result:
    items: list

    def of(self, kind):
        return [item for item in self.items if isinstance(item, kind)]

    @property
    def turns(self):
        return [said.turn for said in self.of(Said)]

    @property
    def dialogue(self):
        return [(turn.speaker, turn.text) for turn in self.turns]

    @property
    def texts(self):
        return [turn.text for turn in self.turns]

    @property
    def keys(self):
        return [(said.conversation.id, said.turn.key) for said in self.of(Said)]

    @property
    def titles(self):
        return [note.title for note in self.of(Note)]

    @property
    def problem_lines(self):
        return [problem.line for problem in self.of(Problem)]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, content=None, **options):
    if content is not None:
        write(path, content)
    return Result([item for source in scan(path, **options) for item in source.read()])


def message(text, role="user", **fields):
    return {"role": role, "content": text, **fields}
