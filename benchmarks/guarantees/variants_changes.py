"""The ways in which editors, spreadsheets, crashes and people change a file without changing what it says."""

import csv
import gzip
import io
import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from benchmarks.guarantees.variants_samples import SAMPLES, TIMES, Sample, imported

Rows = list[list[str]]
_UNREADABLE_TIME = "time is not in a known form|day or its month"


class Variant(NamedTuple):
    """It must give the clean file's result, unless `cause` is a pattern for the message that may refuse it."""

    sample: Sample
    family: str
    name: str
    data: bytes
    cause: str = ""


def _encodings(sample: Sample) -> Iterator[tuple[str, bytes, str]]:
    text = sample.text
    # TOML must be UTF-8, and only a mark makes another encoding certain.
    unmarked = "save it as UTF-8" if sample.shape == "toml" else ""
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        for ends in ("\n", "\r\n"):
            yield f"{encoding} with a mark and {ends!r}", ("\ufeff" + text.replace("\n", ends)).encode(encoding), ""
    yield "two marks", f"\ufeff\ufeff{text}".encode(), ""
    for encoding in ("utf-16-le", "utf-16-be", "cp1252", "mac-roman"):
        yield encoding, text.encode(encoding), unmarked
    top, _, rest = text.partition("\n")
    yield "added to in cp1252", f"{top}\n".encode() + rest.encode("cp1252"), unmarked
    above, last = text[:-1].rsplit("\n", 1)
    yield "added to in UTF-16", f"{above}\n".encode() + f"{last}\r\n".encode("utf-16-le"), "UTF-16|UTF-8"
    yield "UTF-16, added to in UTF-8", f"{above}\n".encode("utf-16") + f"{last}    \n".encode(), "UTF-16|UTF-8|line"
    if sample.shape == "jsonl":
        yield "joined files", "".join(f"\ufeff{line}\n" for line in text.split("\n")[:-1]).encode(), ""
    if sample.reader is imported:
        yield "gzip", gzip.compress(text.encode("utf-16")), ""


def _layouts(sample: Sample) -> Iterator[tuple[str, str, str]]:
    text, shape = sample.text, sample.shape
    yield "CRLF", text.replace("\n", "\r\n"), ""
    yield "CR", text.replace("\n", "\r"), ""
    yield "mixed line ends", text.replace("\n", "\r\n", 2), ""
    yield "no last line end", text[:-1], ""
    yield "blank lines above", f"\n \n{text}", ""
    yield "blank lines below", f"{text}\n \n\n", ""
    yield "Ctrl-Z at the end", f"{text}\x1a", ""
    if shape != "table":
        yield "spaces at line ends", text.replace("\n", "  \n"), ""
    if shape in ("json", "jsonl", "toml"):
        yield "blank lines between", text.replace("\n", "\n\n"), ""
    if shape in ("json", "jsonl", "table"):
        yield "in a code fence", f"```\n{text}```\n", ""
        yield "a title above", f"My export, March\n\n{text}", "not valid JSON" * (shape != "table")
        yield "zeros after a crash", text + "\0" * 40, "not valid JSON|zeros"
    if shape in ("prose", "front"):
        yield "hard spaces after marks", re.sub(r"(?m)^(#|-|\w+:) ", "\\1\xa0", text), ""
    if shape == "prose" and sample.reader is imported:
        yield "other bullets", text.replace("\n- ", "\n• "), ""
        yield "indented", re.sub(r"(?m)^(?=[#-])", " ", text), ""


def _json(sample: Sample) -> Iterator[tuple[str, str, str]]:
    lines = sample.text.split("\n")[:-1] if sample.shape == "jsonl" else [sample.text]
    values = [json.loads(line) for line in lines]
    for name, options in {
        "escaped": {},
        "compact": {"separators": (",", ":")},
        "indented with tabs": {"indent": "\t"},
        "with sorted keys": {"sort_keys": True},
    }.items():
        yield name, "".join(json.dumps(value, **options) + "\n" for value in values), ""
    if sample.shape == "jsonl":
        yield "as an array", json.dumps(values, indent=1), ""
        yield "with commas", ",\n".join(lines), ""
        yield "on one line", "".join(lines), ""
    elif isinstance(values[0], list):
        yield "as lines", "".join(json.dumps(value) + "\n" for value in values[0]), ""
    yield "as Python prints it", "\n".join(map(repr, values)), "not valid JSON"


def _written(rows: Rows, **dialect: object) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\r\n", **dialect).writerows(rows)
    return text.getvalue()


def _tables(sample: Sample) -> Iterator[tuple[str, str, str]]:
    header, *rows = table = list(csv.reader(io.StringIO(sample.text)))
    blank = [""] * len(header)
    arranged = {
        "as it is": table,
        "capitals": [[name.upper().replace("_", " ") for name in header], *rows],
        "spaces round the header": [[f" {name} " for name in header], *rows],
        "blank rows": [blank, header, [], *(each for row in rows for each in (row, blank))],
        "a title": [["Chat of March", *blank[1:]], blank, *table],
        "a title that names columns": [["Export", "name", "text", "", "March"], [], *table],
        "an empty first column": [["", *row] for row in table],
        "an empty last column": [[*row, ""] for row in table],
        "numbered rows": [["", *header], *([str(n), *row] for n, row in enumerate(rows))],
        "columns reversed": [row[::-1] for row in table],
        "the header again": [header, *rows[:1], header, *rows[1:]],
        "the header again with a mark": [header, *rows[:1], ["\ufeff" + header[0], *header[1:]], *rows[1:]],
        "an empty twin of each column": [header * 2, *(row + blank for row in rows)],
    }
    refused = {
        "a total below": ([*table, [f"{len(rows)} rows"]], "cells|no speaker|no text|no memory"),
        "two columns of one name": ([header * 2, *(row + ["x"] * len(row) for row in rows)], "two columns"),
        "no header": (rows, "no header"),
    }
    for delimiter in ",;\t|":
        for name, (cells, cause) in ({name: (cells, "") for name, cells in arranged.items()} | refused).items():
            yield f"{name}, with {delimiter!r}", _written(cells, delimiter=delimiter), cause
        quoted = _written(table, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        yield f"all quoted, with {delimiter!r}", quoted, ""
        yield f"a space after {delimiter!r}", quoted.replace(f'"{delimiter}"', f'"{delimiter} "'), ""
        yield f"spaces round {delimiter!r}", quoted.replace(f'"{delimiter}"', f'" {delimiter} "'), "quotation mark"
        yield f"a sep={delimiter!r} line", f"sep={delimiter}\n{_written(table, delimiter=delimiter)}", ""
    yield "doubled carriage returns", _written(table).replace("\r\n", "\r\r\n"), ""
    escaped = _written(table, doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL)
    yield "backslashes before quotes", escaped, "quotation mark|cells"
    yield "other separators", _written(table, delimiter="~"), "no header"


def _front(sample: Sample) -> Iterator[tuple[str, str, str]]:
    _, front, rest = sample.text.split("---\n", 2)

    def fenced(fields: str, rule: str = "---") -> str:
        return f"{rule}\n{fields}{rule}\n{rest}"

    bare = front.replace("'", "")
    yield "without quotes", fenced(bare), ""
    yield "in double quotes", fenced(re.sub(r": (.*)", r': "\1"', bare)), ""
    yield "in curly quotes", fenced(re.sub(r"(?m)^(scope|kind|type): (.*)", r"\1: “\2”", bare)), "quote|must be one"
    yield "in reverse order", fenced("".join(front.splitlines(keepends=True)[::-1])), ""
    yield "with comments and gaps", fenced("# mine\n" + front.replace("\n", " # why\n\n")), ""
    yield "indented", fenced(re.sub(r"(?m)^(?=.)", "  ", front)), ""
    yield "with tabs after colons", fenced(front.replace(": ", ":\t")), "front matter"
    yield "with no space after colons", fenced(front.replace(": ", ":")), "front matter"
    yield "with equals signs", fenced(front.replace(": ", " = ")), "front matter"
    yield "between longer rules", fenced(front, "-----"), "front matter"
    yield "between typographic dashes", fenced(front, "—"), "front matter"
    yield "under a title", f"My notes\n\n{sample.text}", "front matter"
    yield "not closed", f"---\n{front}{rest}", "front matter"
    for word in ("True", "yes", "on", "1", "ture"):
        yield f"pinned: {word}", sample.text.replace("pinned: true", f"pinned: {word}"), "true or false"


def _toml(sample: Sample) -> Iterator[tuple[str, str, str]]:
    text = sample.text
    yield "single quotes", text.replace('"', "'"), ""
    yield "no spaces", text.replace(" = ", "="), ""
    yield "curly quotes", re.sub(r'"(.*?)"', r"“\1”", text), "straight"
    yield "hard spaces", text.replace(" = ", "\xa0=\xa0"), "non-breaking"
    yield "a decimal comma", text.replace("2.5", "2,5"), "point"
    yield "a number in quotes", text.replace("20", '"20"'), "whole number"
    yield "infinity", text.replace("2.5", "inf"), "a number"
    yield "a capital truth", text.replace("true", "True"), "lower case"
    yield "capital names", text.replace("[recall]", "[Recall]"), "not a setting"
    yield "colons", text.replace(" = ", ": "), "'='"
    yield "a title above", f"My settings\n{text}", "line 1"
    yield "a list at the bottom", text.replace("off = ", "# ") + 'off = ["skills", "goals"]\n', "above the first"
    yield "a key twice", f"{text}trust_edits = false\n", "line 11"
    for path in (r"C:\Users\weights.json", r"C:\temp\best.json", r"D:\new.json"):
        yield f"the path {path}", text.replace("café/weights.json", path), "single quotes"


def _spelled(pattern: str, hours: float | None = None) -> Callable[[datetime], str]:
    """In local time, or so many hours east of Greenwich."""
    return lambda at: format(at.astimezone() if hours is None else at + timedelta(hours=hours), pattern)


def _days(at: datetime) -> float:
    return (at.astimezone().replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1)


_LOCAL = (
    *("%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M:%S", "%Y.%m.%d. %H:%M", "%Y%m%d%H%M%S", "%Y%m%d%H%M", "%Y%m%dT%H%M%S"),
    *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M", "%d-%m-%Y %H:%M", "%d/%m/%y %H:%M", "%m/%d/%y %H:%M"),
    *("%d-%b-%y %H:%M", "%d %B %Y %Hh%M", "%d.%m.%Y %H.%M", "%b %d, %Y, %I:%M\u202f%p", "%A, %B %d, %Y at %I:%M%p"),
    *("%a %b %d %H:%M:%S %Y", "%H:%M %d/%m/%Y", "%Y年%m月%d日 %H:%M", "'%Y-%m-%d %H:%M:%S,000", "[%d/%m/%Y, %H:%M:%S]"),
)
_ZONED = {"%Y-%m-%dT%H:%M:%S.0000000Z": 0, "%a, %d %b %Y %H:%M:%S GMT": 0, "%d/%b/%Y:%H:%M:%S +0100": 1}
_ZONED |= {"%Y-%m-%d %H:%M (UTC)": 0, "%Y-%m-%d %H:%M (PST)": -8, "%Y-%m-%d %H:%M (GMT+2)": 2}
_ZONED |= {"%Y-%m-%d %H:%M \u221205:00": -5, "%Y-%m-%d %H:%M UTC+5:45": 5.75, "%m/%d/%Y %I:%M %p EDT": -4}
_SPELLINGS = {
    **{pattern: _spelled(pattern) for pattern in _LOCAL},
    **{pattern: _spelled(pattern, hours) for pattern, hours in _ZONED.items()},
    "Unix seconds": lambda at: f"{at.timestamp():.0f}",
    "Unix milliseconds": lambda at: f"{at.timestamp() * 1000:.0f}",
    "spreadsheet days": lambda at: str(_days(at)),
    "spreadsheet days with a comma": lambda at: str(_days(at)).replace(".", ","),
}
_UNCERTAIN = {
    "%y-%m-%d %H:%M": _spelled("%y-%m-%d %H:%M"),
    "no year": _spelled("%b %d %H:%M"),
    "a zone with two meanings": _spelled("%Y-%m-%d %H:%M CST", 8),
    "a zone with two meanings, in brackets": _spelled("%Y-%m-%d %H:%M (CST)", 8),
    "a zone by its city": _spelled("%Y-%m-%d %H:%M (Asia/Tokyo)", 9),
    "rounded by a spreadsheet": lambda at: f"{at.timestamp():.5E}",
    "a German month": _spelled("%d. März %Y %H:%M"),
}


def _respelled(sample: Sample, spell: Callable[[datetime], str]) -> str:
    text = sample.text
    for at in TIMES:
        spelled = spell(datetime.fromisoformat(at))
        text = re.sub(f"[\"']?{at}[\"']?", lambda _, spelled=spelled: f'"{spelled}"', text)
    return text


def _dates(sample: Sample) -> Iterator[tuple[str, str, str]]:
    # Cingulum's own formats take ISO 8601 alone.
    own = "must be a time|no valid time" if sample.format.startswith(("Export", "Memory")) else ""
    for name, spell in _SPELLINGS.items():
        yield name, _respelled(sample, spell), own
    for name, spell in _UNCERTAIN.items():
        yield name, _respelled(sample, spell), own or _UNREADABLE_TIME
    if sample.format != "Plain chat, CSV":
        return
    for name in ("Time (UTC)", "created_utc", "Date/Time (GMT)"):
        yield name, _respelled(sample, _spelled("%Y-%m-%d %H:%M", 0)).replace("timestamp", name), ""
    for name in ("Sent", "Date Sent", "created_on", "timestamp_ms", "Message Date"):
        yield name, sample.text.replace("timestamp", name), ""
    for pattern in ('%d/%m/%Y","%H:%M', '%Y-%m-%d 00:00:00","%I:%M %p', '%Y-%m-%d","%H.%M', '%Y%m%d","%Hh%M'):
        yield pattern, _respelled(sample, _spelled(pattern)).replace("timestamp", "date,time"), ""
    apart = _respelled(sample, lambda at: f'{int(_days(at))}","{_days(at) % 1:.9f}')
    yield "spreadsheet days and hours", apart.replace("timestamp", "date,time"), ""


def _is_whole(sample: Sample, kept: str) -> bool:
    """Whether what is left is a sound file that says less, which no reader can tell from a shorter file."""
    try:
        if sample.shape == "table":
            header, *rows = csv.reader(io.StringIO(kept), strict=True)
            return bool(rows) and len(rows[-1]) == len(header)
        json.loads(kept if sample.shape == "json" else kept.rstrip("\n").rpartition("\n")[2])
    except (csv.Error, ValueError):
        return False
    return True


def _cuts(sample: Sample) -> Iterator[tuple[str, bytes, str]]:
    data = sample.text.encode()
    if sample.shape == "front":
        for end in range(data.index(b":") + 1, data.index(b"\n---") + 3):
            yield f"at byte {end}", data[:end], "front matter"
    elif sample.shape in ("json", "jsonl", "table"):
        for end in range(1, len(data)):
            if not _is_whole(sample, data[:end].decode(errors="ignore")):
                yield f"at byte {end}", data[:end], "cut short|no header|no records"


_BY_SHAPE = {"json": _json, "jsonl": _json, "table": _tables, "front": _front, "toml": _toml}


def variants() -> Iterator[Variant]:
    for sample in SAMPLES:
        seen = {sample.text.encode()}
        families = {
            "Encodings": _encodings(sample),
            "Line ends and spacing": _layouts(sample),
            "Separators, headers and syntax": _BY_SHAPE.get(sample.shape, lambda _: ())(sample),
            "Dates": _dates(sample),
            "Cut off": _cuts(sample),
        }
        for family, changes in families.items():
            for name, changed, cause in changes:
                if (data := changed if isinstance(changed, bytes) else changed.encode()) not in seen:
                    seen.add(data)
                    yield Variant(sample, family, name, data, cause)
