import json
import tracemalloc
import zipfile

import pytest
import zstandard
from importers.readers import jsonl, message, read, write

from cingulum.errors import InvalidInput
from cingulum.importers import json_scanner, limits
from cingulum.importers.sources import scan
from cingulum.records import Problem


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_folder_is_walked_in_order_past_junk_links_and_bad_zips(tmp_path):
    junk = (".git/a.md", "node_modules/a.md", ".secret.json", "a.png", "s/tool-results/a.txt", ".codex/auth.json")
    for name in (*junk, "b/z.md", "a.md"):
        write(tmp_path / name, f"Note {name}")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    write(tmp_path / "bad.zip", "not a zip")
    zipped(tmp_path / "c.zip", {"user.json": '{"id": 1}', "chat.html": "x", "__MACOSX/a.md": "x", "in/n.md": "Zipped"})
    names = ["a.md", "b/z.md", "bad.zip", "c.zip/in/n.md", "c.zip/user.json"]
    assert [source.name for source in scan(tmp_path)] == [str(tmp_path / name) for name in names]
    result = read(tmp_path)
    assert result.titles == ["Note a.md", "Note b/z.md", "Zipped"]
    assert [problem.file for problem in result.of(Problem)] == [str(tmp_path / "bad.zip")]


@pytest.mark.parametrize(("name", "cause"), [("gone", "does not exist"), ("a.zip", "damaged"), ("dir", "nothing to")])
def test_a_path_that_cannot_be_imported_is_refused(tmp_path, name, cause):
    write(tmp_path / "a.zip", b"PK\3\4 cut")
    write(tmp_path / "dir/a.png", "x")
    with pytest.raises(InvalidInput, match=cause):
        scan(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("user.json", '{"id": 1}', "no known format"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("a.csv", "x,y\n1,2\n", "header"),
        ("a.md", "\n", "empty"),
        ("a.json", "[" * 100_000, "limit of 100"),
        ("a.jsonl.zst", zstandard.FRAME_HEADER + b"\xff" * 40, "damaged"),
    ],
    ids=lambda value: value[:12],
)
def test_a_named_file_that_is_not_understood_says_why(tmp_path, name, content, cause):
    [problem] = read(tmp_path / name, content).items
    assert cause in problem.message


def test_records_over_a_limit_are_refused_and_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(json_scanner, "MAX_RECORD_CHARACTERS", 200_000)
    deep = message(json.loads("[" * 101 + "]" * 101))
    result = read(tmp_path / "a.jsonl", jsonl(message("a"), deep, message("x" * 900_000), message("b")))
    assert (result.texts, result.problem_lines) == (["a", "b"], [2, 3])
    assert all("limit" in problem.message for problem in result.of(Problem))


def test_what_expands_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE_BYTES", 100_000)
    blank = b" " * 5_000_000
    for path in (
        zipped(tmp_path / "a.zip", {"a.json": blank}),
        write(tmp_path / "a.json.zst", zstandard.compress(blank)),
    ):
        [problem] = read(path).items
        assert "500 times" in problem.message


def test_the_stamp_follows_the_content_and_the_date_order(tmp_path):
    path = write(tmp_path / "a.md", "One")
    stamps = [scan(path)[0].stamp, scan(path)[0].stamp, scan(path, dates="day-first")[0].stamp]
    stamps.append(scan(write(path, "One more"))[0].stamp)
    assert (stamps[0] == stamps[1], len(set(stamps))) == (True, 3)


@pytest.mark.parametrize("layout", ["array", "object", "lines"])
def test_a_large_file_streams_and_shows_progress(tmp_path, layout):
    messages = [message(f"{number} {'x' * 50_000}") for number in range(400)]
    content = {"array": messages, "object": {"messages": messages, "id": "late"}, "lines": jsonl(*messages)}[layout]
    [source] = scan(write(tmp_path / "a.json", content))
    tracemalloc.start()
    progress = [source.bytes_read for _ in source.read()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(progress) == 400
    assert progress == sorted(progress)
    assert peak < source.size / 2
    assert 0 < progress[200] < source.bytes_read == source.size
