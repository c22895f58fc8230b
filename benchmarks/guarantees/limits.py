"""Each limit, just inside and far past, through each door, under caps on memory and CPU time.

python -m benchmarks.guarantees.limits [WORDS IN A CASE'S NAME ...]
"""

import gc
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import cingulum
from benchmarks.guarantees import limits_archives as archives
from benchmarks.guarantees import limits_doors as doors
from benchmarks.guarantees.limits_archives import SKILL, TURN, endless_zip, file, zipped
from benchmarks.guarantees.limits_child import MB, Outcome, capped
from cingulum.mcp.server import build

CAP_MEGABYTES, CAP_SECONDS = 400, 8
TAKEN = r"\A\Z"


class Case(NamedTuple):
    """`door` is given what `make` returns, and its answer must match `says`."""

    limit: str
    name: str
    says: str
    make: Callable[[], Any]
    door: Callable[[Any], str]


def flood(start: bytes, fill: bytes = b"a", end: bytes = b"", megabytes: int = 1_000) -> Iterator[bytes]:
    return chain([start], repeat(fill * (MB // len(fill)), megabytes), [end])


def nest(depth: int) -> bytes:
    return b"[" * depth + b"]" * depth


def _json(given: dict[str, str]) -> list[bytes]:
    return [json.dumps(given).encode()]


def _note(given: dict[str, str]) -> Path:
    front = "id: mabc\nstanding: unreviewed\nkind: fact\nabout: project\norigin: agent\nat: 2026-01-01\n"
    front += f"written_at: 2026-01-01\nscope: '{given.get('scope', '')}'\n"
    return file("note.md", [f"---\n{front}---\n# {given['title']}\n\n{given.get('body', '')}".encode()])


def _typed(given: dict[str, str]) -> str:
    words = ("remember", given["title"], "--scope", given.get("scope", ""), "--body", "-")
    return doors.terminal(*words, stdin=[given.get("body", "").encode()])


def _wording() -> Iterator[Case]:
    ways: dict[str, tuple[Callable[[Any], Any], Callable[[Any], str]]] = {
        "Python": (dict, lambda given: doors.python(**given)),
        "terminal": (dict, _typed),
        "MCP": (_json, doors.mcp_stdio),
        "HTTP": (_json, partial(doors.http, "/v1/remember")),
        "MCP over HTTP": (_json, lambda body: doors.http("/mcp", doors.mcp_call(body))),
        "import": (_note, doors.imported),
        "memory file": (_note, doors.memory_file),
    }
    limits = (
        ("title", "a", 500, 500_000, "500 characters"),
        ("body", "a", 100_000, 7 * MB, "100 KB|100,000 bytes"),
        ("scope", "a:", 16, 200_000, "16 levels"),
    )
    for limit, unit, most, far, says in limits:
        for place, size in (("inside", most), ("just past", most + 1), ("far past", far)):
            given = {"title": "A note", limit: (unit * size).rstrip(":")}
            for way, (make, door) in ways.items():
                if limit != "scope" or "MCP" not in way:  # Its tools take no scope.
                    yield Case(limit, f"{way}, {place}", TAKEN if size == most else says, partial(make, given), door)
        vast = partial(lambda limit, unit: {"title": "A note", limit: unit * 100 * MB}, limit, unit)
        yield Case(limit, "Python, vast", says, vast, ways["Python"][1])


def _requests() -> Iterator[Case]:
    case = partial(Case, "request")
    senders: dict[str, Callable[[Any], str]] = {
        "HTTP": partial(doors.http, "/v1/remember"),
        "MCP over HTTP": lambda body: doors.http("/mcp", doors.mcp_call(body)),
        "MCP": doors.mcp_stdio,
    }
    for way, door in senders.items():
        yield case(f"{way}, inside", TAKEN, lambda: [b'{"title": "A note"', b" " * 7_999_000, b"}"], door)
        yield case(f"{way}, far past", "8 MB", lambda: flood(b'{"title": "', end=b'"}'), door)
        for place, depth in (("just past", 101), ("far past", MB)):
            body = [b'{"title": "A note", "links": ', nest(depth), b"}"]
            yield Case("nesting", f"{way}, {place}", "100 deep", body.copy, door)
    for says, *words in (
        ("100 KB", "remember", "A note", "--body", "-"),
        ("100 KB", "edit", "mabc", "--body", "-"),
        ("50 MB", "see", "-"),
    ):
        door = partial(lambda words, stdin: doors.terminal(*words, stdin=stdin), words)
        yield case(f"{words[0]} from stdin, far past", says, lambda: flood(b""), door)
    yield case("hook, inside", TAKEN, lambda: flood(b'{"prompt": "', end=b'"}', megabytes=31), doors.hook)
    yield case("hook, far past", "32 MB", lambda: flood(b'{"prompt": "', end=b'"}'), doors.hook)
    yield case("config.toml, far past", "1 MB", lambda: file("c", flood(b"#", megabytes=300)), doors.config)
    for name, start, fill in (("a.jsonl", TURN + b'{"a": "', b"a"), ("a.csv", b"role,content\nuser,", b"a")):
        make = partial(lambda name, start, fill: file(name, flood(start, fill, megabytes=300)), name, start, fill)
        yield case(f"import of {name}, far past", "limit of 64,000,000", make, doors.imported)
    unclosed = [b"role,content\n", b'a","b\n' * 50_000]
    yield case("import of rows that each open a quote", "quot", partial(file, "a.csv", unclosed), doors.imported)
    broken = [TURN, b'{"a": "%s"}\n' % (b"a" * 20 * MB), b"{,\n" * 20_000]
    yield case("import of broken lines after a long one", "not valid", partial(file, "a.jsonl", broken), doors.imported)
    fields = (b'"%d": "%s",' % (number, b"a" * MB) for number in range(500))
    yield case("import of one vast object", "limit of", lambda: file("a.json", chain([b"{"], fields)), doors.imported)
    tiny = partial(flood, TURN + b'{"a": [', b"[],", b"[]]}", 60)
    yield case("import of very many tiny values", "limit of", lambda: file("a.jsonl", tiny()), doors.imported)


def _nesting() -> Iterator[Case]:
    ways: dict[str, tuple[Callable[[bytes], Any], Callable[[Any], str]]] = {
        "hook": (lambda deep: [b'{"tool_input": %s}' % deep], doors.hook),
        "import of JSON Lines": (lambda deep: file("a.jsonl", [TURN, TURN[:-2], b', "a": %s}' % deep]), doors.imported),
        "memory file": (lambda deep: file("a.md", [b"---\na: %s\n---\n# A note" % deep]), doors.memory_file),
        "skill": (lambda deep: zipped({"SKILL.md": SKILL.replace(b"name", b"a: %s\nname" % deep)}), doors.installed),
    }
    for way, (make, door) in ways.items():
        for place, depth in (("inside", 99), ("just past", 100), ("far past", 300_000)):
            says = TAKEN if depth == 99 else "100 (deep|levels)"
            yield Case("nesting", f"{way}, {place}", says, partial(make, nest(depth)), door)
    for name, text in (("arrays", b"off = " + nest(300_000)), ("keys", b"a." * 300_000 + b"a = 1")):
        yield Case("nesting", f"config.toml, {name}", "100 deep", partial(file, "c", [text]), doors.config)
    laughs = b"a0: &a0 ha\n" + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 9) for n in range(40))
    echoes = b"a: &a " + b"a" * 600_000 + b"\nb: [" + b"*a," * 900 + b"]\n"
    for name, front in (("of lists", laughs), ("of a long text", echoes)):
        note = partial(file, "a.md", [b"---\n", front, b"---\n# A note\n\nI live in Ghent"])
        skill = partial(zipped, {"SKILL.md": SKILL.replace(b"name", front + b"name")})
        yield Case("YAML aliases", f"{name}, memory file", TAKEN, note, doors.memory_file)
        yield Case("YAML aliases", f"{name}, import", TAKEN, note, doors.imported)
        yield Case("YAML aliases", f"{name}, skill", "expands", skill, doors.installed)


def _uploaded(call: str, path: Path) -> str:
    return doors.http(f"/v1/{call}?" + f"name={path.name}" * (call == "import_from"), [path.read_bytes()])


def _archives() -> Iterator[Case]:
    main, deep = {"SKILL.md": SKILL}, "a/" * 30_000
    crowd = lambda: archives.listed_again(zipped({"a.md": b"I live in Ghent"}), 1_500_000)  # noqa: E731
    imports: dict[str, tuple[str, Callable[[], Path]]] = {
        "endless zip": ("500 times", lambda: endless_zip("a.jsonl")),
        "endless gzip": ("500 times", archives.endless_gzip),
        "endless zstd": ("500 times", archives.endless_zstd),
        "endless string in gzip": ("limit", lambda: archives.endless_gzip(TURN + b'{"a": "', b"a")),
        "endless blank lines in gzip": ("500 times", lambda: archives.endless_gzip(b"role,content\n", b"\n")),
        "gzip in a zip": ("500 times", lambda: zipped({"a.jsonl.gz": archives.endless_gzip().read_bytes()})),
        "zip in a zip": ("zip inside", lambda: zipped({"a.zip": endless_zip("a.jsonl").read_bytes()})),
        "false size": ("damaged", lambda: endless_zip("a.jsonl", 50)),
        "false size in bzip2": ("compression method", lambda: archives.lying_bzip2("a.jsonl")),
        "overlapping members": ("500 times", archives.overlapping),
        "very many members": ("20 MB", crowd),
        "deep folders": ("100 deep", lambda: zipped({f"{deep}a.jsonl": TURN})),
        "parent path": ("leads out", lambda: zipped({"../../escaped.jsonl": TURN})),
        "absolute path": (TAKEN, lambda: zipped({f"{Path.cwd()}/escaped.jsonl": TURN})),
        "link as a note": ("is a link", lambda: zipped({}, {"a.md": "../../notes.md"})),
        "link": (TAKEN, lambda: zipped({"out/escaped.jsonl": TURN}, {"out": str(Path.cwd())})),
    }
    skills: dict[str, tuple[str, Callable[[], Path]]] = {
        "sound": (TAKEN, lambda: zipped(main)),
        "endless zip": ("20 MB", lambda: endless_zip("a.txt", beside=main)),
        "false size": ("damaged", lambda: endless_zip("a.txt", 50, main)),
        "false size of the id": ("damaged", lambda: endless_zip(".cingulum-id", 50, main)),
        "false size in bzip2": ("compression method", lambda: archives.lying_bzip2("a.txt", main)),
        "zip in a zip": ("binary", lambda: zipped({**main, "a.zip": endless_zip("a.txt").read_bytes()})),
        "very many members": ("20 MB", crowd),
        "very many skills": ("no description", lambda: zipped({f"{n}/SKILL.md": b"" for n in range(3_000)})),
        "deep folders": ("100 deep", lambda: zipped({**main, f"{deep}a.txt": b"a"})),
        "parent path": ("leads out", lambda: zipped({**main, "../../escaped.txt": b"a"})),
        "absolute path": (TAKEN, lambda: zipped({**main, f"{Path.cwd()}/escaped.txt": b"a"})),
        "link": ("leads out", lambda: zipped({**main, "a.txt": b"a"}, {"out": str(Path.cwd())})),
    }
    for limit, call, door, table in (
        ("archive", "import_from", doors.imported, imports),
        ("skill's archive", "skills.install", doors.installed, skills),
    ):
        for name, (says, make) in table.items():
            yield Case(limit, f"Python, {name}", says, make, door)
            yield Case(limit, f"upload, {name}", says, make, partial(_uploaded, call))


def cases() -> list[Case]:
    return [*_wording(), *_requests(), *_nesting(), *_archives()]


def attempt(case: Case) -> tuple[Outcome, str]:
    """The outcome, and what is wrong with it."""

    def prepare() -> Any:
        (inner := Path(folder, "a", "b")).mkdir(parents=True)
        os.chdir(inner)
        os.environ.update(HOME=folder, CINGULUM_HOME=str(inner / "brain"), CINGULUM_EMBEDDER="off")
        tempfile.tempdir = str(inner)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return case.make()

    with tempfile.TemporaryDirectory() as folder:
        outcome = capped(prepare, case.door, megabytes=CAP_MEGABYTES, seconds=CAP_SECONDS)
        escaped = "a file escaped" if any(Path(folder).rglob("escaped*")) else ""
    unnamed = "" if re.search(case.says, outcome.said) else f"it said {outcome.said[:300]!r}"
    return outcome, outcome.crash or escaped or unnamed


def main(words: list[str]) -> int:
    chosen = [each for each in cases() if not words or any(word in f"{each.limit}: {each.name}" for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        warm_up(Path(folder))
    print("| Limit | Cases | Held | Most CPU time | Most memory |\n|---|---|---|---|---|", flush=True)
    faults = 0
    for limit in dict.fromkeys(each.limit for each in chosen):
        found = [(each, *attempt(each)) for each in chosen if each.limit == limit]
        failed = [f"{limit}: {case.name}: {fault}\n" for case, _, fault in found if fault]
        seconds, peak = max(each[1].seconds for each in found), max(each[1].peak_bytes for each in found)
        print(
            f"| {limit} | {len(found)} | {len(found) - len(failed)} | {seconds:.1f} s | {peak / MB:.0f} MB |",
            flush=True,
        )
        sys.stderr.writelines(failed)
        faults += len(failed)
    return int(faults > 0 or not chosen)


def warm_up(folder: Path) -> None:
    """Imports and patterns are paid for once, before the forks."""
    with cingulum.open(folder / "brain", embedder="off") as brain:
        brain.remember("I live in Ghent")
        brain.import_from(file(str(folder / "a.md"), [b"---\na: [b]\n---\nI like tea"]))
        build(brain)
    gc.freeze()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
