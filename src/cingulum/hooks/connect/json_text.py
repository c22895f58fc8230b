"""Editing JSON in place. Each edit touches only its own characters, and `remove` is the inverse of adding."""

import json
import re
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.hooks.connect.json_spans import Node, Parser

Keys = tuple[str | int, ...]

_COMMENTS_ON_THE_LINE = re.compile(r"(?:[ \t]*/\*(?s:.*?)\*/)*(?:[ \t]*//[^\r\n]*)?(?:[ \t]+(?=[\r\n]))?")
_LINE_END = re.compile(r"\r\n|\n|\r")
_INDENT = re.compile(r"[ \t]*")


def line_end(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


class JsonText:
    def __init__(self, text: str, *, trailing_commas: bool = True) -> None:
        self._trailing_commas, self._newline = trailing_commas, line_end(text)
        parser = Parser(text, trailing_commas=trailing_commas)
        root = parser.root()
        self.was_blank, self.has_comments = root is None, parser.saw_comment
        if root is None:
            text += (self._newline if text.strip() and not text.endswith(self._newline) else "") + "{}" + self._newline
        self.text, self._root = text, root or self._parse(text)
        if not isinstance(self.value, dict):
            raise InvalidInput("it should hold one JSON object, in { }")
        members = self._root.children
        self._one_line = bool(members) and not _LINE_END.search(text, self._root.start, self._root.end)
        self._unit = self._indent_at(members[0].lead) if members and self._starts_line(members[0]) else "  "

    @property
    def value(self) -> Any:
        return self._root.value

    def get(self, keys: Keys) -> Any:
        node = self._find(keys)
        return node.value if node else None

    def source(self, keys: Keys) -> str | None:
        node = self._find(keys)
        return self.text[node.start : node.end] if node else None

    def rewrite(self, keys: Keys, source: str) -> None:
        node = self._find(keys)
        assert node
        self._splice((node.start, node.end, source))

    def set(self, keys: Keys, value: Any) -> None:
        """Replace a value or add it, with any objects that are missing on the way."""
        if node := self._find(keys):
            if node.value != value:
                self.rewrite(keys, self._render(value, self._indent_at(node.lead), not self._starts_line(node)))
        elif parent := self._find(keys[:-1]):
            self._add(parent, keys[-1], value)
        else:
            self.set(keys[:-1], {keys[-1]: value})

    def append(self, keys: Keys, value: Any) -> None:
        if node := self._find(keys):
            self._add(node, len(node.children), value)
        else:
            self.set(keys, [value])

    def remove(self, keys: Keys) -> None:
        parent, node = self._find(keys[:-1]), self._find(keys)
        assert parent and node
        start = len(self.text[: node.lead].rstrip(" \t"))
        if self._starts_line(node):
            above = start - (2 if self.text.endswith("\r\n", 0, start) else 1)
            rest = self.text[node.end :].lstrip(", \t")
            # What follows on the line must not slide into a comment that ends the line above.
            if rest.startswith(("\r", "\n")) or "//" not in self.text[self._line_start(above) : above]:
                start = above
        comma = parent.children[-2].comma if node.comma is None and len(parent.children) > 1 else node.comma
        self._splice((start, node.end, ""), *([] if comma is None else [(comma, comma + 1, "")]))

    def _add(self, parent: Node, key: str | int, value: Any) -> None:
        last = parent.children[-1] if parent.children else None
        inline = not self._starts_line(last) if last else self._one_line
        outer = self._indent_at(parent.start)
        indent = self._indent_at(last.lead) if last else outer + self._unit
        member = (f"{json.dumps(key)}: " if isinstance(key, str) else "") + self._render(value, indent, inline)
        gap = " " if inline else self._newline + indent
        if last is None:
            inside = self.text[parent.start + 1 : parent.end - 1]
            at = parent.start + 1 + len(inside.rstrip())
            closing = "" if inline or _LINE_END.search(self.text, at, parent.end) else self._newline + outer
            self._splice((at, at, gap + member + closing))
            return
        at = last.end if last.comma is None else last.comma + 1
        if not inline and (comments := _COMMENTS_ON_THE_LINE.match(self.text, at)):
            at = comments.end()
        if last.comma is not None:
            self._splice((at, at, f"{gap}{member},"))
        else:
            self._splice((last.end, at, f",{self.text[last.end : at]}{gap}{member}"))

    def _render(self, value: Any, indent: str, inline: bool) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=None if inline else self._unit)
        return text.replace("\n", self._newline + indent)

    def _find(self, keys: Keys) -> Node | None:
        node = self._root
        for key in keys:
            matches = [child for child in node.children if child.key == key]
            if len(matches) > 1:
                raise InvalidInput(f'it has "{key}" twice, and a client reads only one')
            if not matches:
                return None
            node = matches[0]
        return node

    def _line_start(self, at: int) -> int:
        return max(self.text.rfind("\n", 0, at), self.text.rfind("\r", 0, at)) + 1

    def _starts_line(self, node: Node) -> bool:
        return not self.text[self._line_start(node.lead) : node.lead].strip()

    def _indent_at(self, at: int) -> str:
        indent = _INDENT.match(self.text, self._line_start(at))
        return indent[0] if indent else ""

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        for start, end, new in sorted(edits, reverse=True):
            self.text = self.text[:start] + new + self.text[end:]
        self._root = self._parse(self.text)

    def _parse(self, text: str) -> Node:
        root = Parser(text, trailing_commas=self._trailing_commas).root()
        assert root
        return root
