"""Reading JSON with comments into values that know where in the text they stand."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from cingulum.errors import InvalidInput

MAX_DEPTH = 100

_FILLER = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")


@dataclass(slots=True)
class Node:
    start: int
    end: int
    value: Any
    children: list["Node"] = field(default_factory=list)
    key: str | int = 0
    # Where the member begins, which in an object is at its key, and where the comma after it is.
    lead: int = 0
    comma: int | None = None


class Parser:
    def __init__(self, text: str, *, trailing_commas: bool) -> None:
        self._text, self._trailing_commas = text, trailing_commas
        self.saw_comment = False

    def root(self) -> Node | None:
        """The top value, or None in a text of only blanks and comments."""
        at = self._skip(0)
        if at == len(self._text):
            return None
        node = self._value(at, 0)
        if (at := self._skip(node.end)) < len(self._text):
            self._refuse(at, "expected the end of the file")
        return node

    def _skip(self, at: int) -> int:
        filler = _FILLER.match(self._text, at)
        assert filler
        self.saw_comment = self.saw_comment or "/" in filler[0]
        return filler.end()

    def _value(self, at: int, depth: int) -> Node:
        if self._text.startswith(("{", "["), at):
            return self._container(at, depth)
        token = _STRING.match(self._text, at) or _LITERAL.match(self._text, at)
        if not token:
            in_string = self._text.startswith('"', at)
            self._refuse(at, "a string is not closed or has a bad escape" if in_string else "expected a value")
        try:
            return Node(at, token.end(), json.loads(token[0]))
        except ValueError:
            self._refuse(at, "a number is too long")

    def _container(self, start: int, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            self._refuse(start, f"it is nested more than {MAX_DEPTH} deep")
        text, children = self._text, list[Node]()
        closer = "}" if text[start] == "{" else "]"
        at = self._skip(start + 1)
        while not text.startswith(closer, at):
            if children and children[-1].comma is None:
                self._refuse(at, f"expected a comma or {closer}")
            lead = at
            key, at = self._key(at) if closer == "}" else (len(children), at)
            child = self._value(at, depth + 1)
            child.key, child.lead = key, lead
            children.append(child)
            at = self._skip(child.end)
            if text.startswith(",", at):
                child.comma, at = at, self._skip(at + 1)
        if children and children[-1].comma is not None and not self._trailing_commas:
            self._refuse(children[-1].comma, f"a comma stands before {closer}")
        value = {each.key: each.value for each in children} if closer == "}" else [each.value for each in children]
        return Node(start, at + 1, value, children)

    def _key(self, at: int) -> tuple[str, int]:
        if not (name := _STRING.match(self._text, at)):
            self._refuse(at, "expected a name in double quotes")
        if not self._text.startswith(":", at := self._skip(name.end())):
            self._refuse(at, "expected a colon")
        return json.loads(name[0]), self._skip(at + 1)

    def _refuse(self, at: int, cause: str) -> NoReturn:
        # The text itself is never quoted: it may be another tool's key.
        line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
        cause = "the file ends too soon" if at >= len(self._text) else cause
        raise InvalidInput(f"it is not valid JSON: {cause} at line {line}, column {column}")
