"""What a person does to the files, for the tests."""

import subprocess
import time
from pathlib import Path

SECRET = "q7Zp" + "3kLm9XvB2nRt8WcY"
FACTS = ("Money is stored as integer cents", "Otters hold hands while asleep", "The office kettle leaks")


def file(brain, id):
    return Path(brain.files.path(id))


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def some(brain, about="project", **options):
    return [brain.remember(fact, about=about, **options).id for fact in FACTS]


def titles(brain):
    return sorted(memory.title for memory in brain.memories(scope="*"))


def listed(brain):
    return (brain.path / "memories/INDEX.md").read_text(encoding="utf-8")


def contents(folder):
    found = {path.relative_to(folder): path.read_text(encoding="utf-8") for path in folder.rglob("*.md")}
    return {path: sorted(text.splitlines()) if path.name == "INDEX.md" else text for path, text in found.items()}


def links_of(brain, id):
    links = brain.profile(id).links
    return sorted((each.type, each.target, each.weight, each.made_by) for each in links if each.target != id)


def settings(folder, **values):
    write(folder / "config.toml", "[files]\n" + "".join(f"{k} = {str(v).lower()}\n" for k, v in values.items()))


def lose(folder, pattern):
    for path in folder.glob(pattern):
        path.unlink()


def soon(condition, seconds=2.0):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"it did not happen within {seconds} seconds"
        time.sleep(0.03)


def git(folder, *arguments):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    return subprocess.run(["git", "-C", folder, *identity, *arguments], capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change")
