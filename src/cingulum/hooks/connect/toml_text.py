"""Editing one server's table in TOML, and leaving the rest of the text as it is."""

import re
from typing import Any

import tomlkit

from cingulum.errors import InvalidInput
from cingulum.hooks.connect.json_text import line_end
from cingulum.settings import read_toml


class TomlText:
    def __init__(self, text: str) -> None:
        try:
            self.value: Any = _read(text)
        except ValueError as error:
            raise InvalidInput(f"it is not valid TOML: {error}") from None
        self.text, self._newline = text, line_end(text)

    def set(self, group: str, name: str, fields: dict[str, Any]) -> None:
        """Give the table `group.name` these fields, and keep any others that it has."""
        present = self.value.get(group, {}).get(name)
        wanted = {**self.value, group: {**self.value.get(group, {}), name: {**(present or {}), **fields}}}
        if wanted == self.value or (present is None and self._accept(self._appended(group, name, fields), wanted)):
            return
        document: Any = tomlkit.parse(self.text)
        if present is None:
            # The group is an inline table, which a header cannot extend.
            table = tomlkit.inline_table()
            table.update(fields)
            document[group][name] = table
        else:
            for key in (key for key in fields if present.get(key) != fields[key]):
                document[group][name][key] = fields[key]
        self._require(document.as_string(), wanted)

    def remove(self, group: str, name: str) -> None:
        rest = {key: value for key, value in self.value[group].items() if key != name}
        wanted = {**self.value, group: rest}
        # tomlkit would also drop the comments under our table, which introduce the next one.
        if not self._accept(self._without_tables(group, name), wanted):
            document: Any = tomlkit.parse(self.text)
            del document[group][name]
            self._require(document.as_string(), wanted)

    def _appended(self, group: str, name: str, fields: dict[str, Any]) -> str:
        table = tomlkit.dumps({group: {name: fields}}).strip().replace("\n", self._newline)
        if not self.text:
            return table + self._newline
        body = self.text.removesuffix(self._newline)
        return body + 2 * self._newline + table + self.text[len(body) :]

    def _without_tables(self, group: str, name: str) -> str:
        header = rf"""[ \t]*\[[ \t]*["']?{group}["']?[ \t]*\.[ \t]*["']?{name}["']?[ \t]*[.\]][^\r\n]*"""
        setting = r"(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*\r?\n[ \t]*[^\s#\[][^\r\n]*"
        tables = rf"{header}(?:{setting})*"
        text = re.sub(rf"(?:\r?\n){{1,2}}{tables}", "", self.text)
        return re.sub(rf"\A{tables}(?:\r?\n){{0,2}}", "", text)

    def _accept(self, text: str, wanted: dict[str, Any]) -> bool:
        """Take the new text only if it means exactly what was intended."""
        try:
            value = _read(text)
        except ValueError:
            return False
        if _meaning(value) != _meaning(wanted):
            return False
        self.text, self.value = text, value
        return True

    def _require(self, text: str, wanted: dict[str, Any]) -> None:
        if not self._accept(text, wanted):
            raise InvalidInput("its servers are laid out in a way that cannot be edited safely")


def _read(text: str) -> dict[str, Any]:
    # Floats stay text, or a file that holds nan would never equal itself.
    return read_toml(text, parse_float=str)


def _meaning(value: dict[str, Any]) -> dict[str, Any]:
    """A table that only held ours goes when ours does."""
    return {key: each for key, each in value.items() if each != {}}
