import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from cingulum.cli import app
from cingulum.recall.ranker import SIGNALS
from cingulum.settings import Settings

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/python.md", "docs/turn.md", "docs/chat.md"])
def test_the_python_example_runs(name, scripted, monkeypatch):
    scripted.otherwise = lambda request: {} if request.schema else "Yes."
    if name == "docs/chat.md":
        monkeypatch.setenv("CINGULUM_MODEL", scripted.model)
    (example,) = re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)
    exec(example, {})
    assert (Path.home() / "brain" / "brain.db").exists()


def test_every_command_setting_and_signal_is_documented():
    assert all(f"| `{name}" in page("docs/terminal.md") for name in app.commands)
    assert all(f"| `{name}`" in page("docs/recall.md") for name in SIGNALS)
    for section in (each for each in fields(Settings) if is_dataclass(each.type)):
        assert all(f"`{section.name}.{each.name}`" in page("docs/settings.md") for each in fields(section.type))
