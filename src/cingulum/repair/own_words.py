"""config.toml, identity.md and core/. They are the person's and have no other copy, so they are never touched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.files import core, encodings
from cingulum.repair.findings import ALLOW, Damage, Home, garbling, refusal
from cingulum.settings import CONFIG_FILE

_OR_RESTORE = "or take it from a backup. It is yours, so no repair touches it."


def of_settings(folder: Path, error: InvalidInput) -> Damage:
    path = folder / CONFIG_FILE
    if problem := refusal(path):
        return Damage("settings", path, problem, ALLOW)
    said = str(error).removeprefix(str(path)).lstrip(": ")
    if not re.search(r"\bline \d", said) and path.exists():
        said += f" (at line {_line(path.read_bytes(), said, error.__cause__)})"
    return Damage("settings", path, f"cannot be used: {said}", f"Correct or delete that line, {_OR_RESTORE}")


def _line(data: bytes, said: str, cause: BaseException | None) -> int:
    if isinstance(cause, UnicodeDecodeError):
        return data[: cause.start].count(b"\n") + 1
    lines, at = [""], 0
    with suppress(InvalidInput):
        lines = encodings.decode(data).rstrip().split("\n")
    # The message begins with the setting's dotted name, unless the file ended too soon.
    for name in said.partition(" ")[0].split("."):
        start = re.compile(rf"""[\s\["']*(?:\w+\.)*{re.escape(name)}["'\s]*[=.\]]""")
        at = next((number for number in range(at, len(lines)) if start.match(lines[number])), len(lines) - 1)
    return at + 1


def examine(home: Home) -> Iterator[Damage]:
    for path in (home.folder / core.file_of(core.IDENTITY), *core.files_in(home.folder)):
        if not path.is_file():
            continue
        if problem := refusal(path):
            yield Damage("core", path, problem, ALLOW)
            continue
        try:
            core.read(path)
            problem = garbling(path.read_bytes())
        except InvalidInput as error:
            problem = str(error)
        if problem:
            yield Damage("core", path, problem, f"Correct it in an editor, {_OR_RESTORE}")
