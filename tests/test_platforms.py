"""What differs on other systems and other installations, as far as this one can show it."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
POSIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
WITHOUT_POSIX = f"""
import sys
sys.modules.update(dict.fromkeys({sorted(POSIX_ONLY)}))
import cingulum, cingulum.hooks.host, cingulum.web.local
with cingulum.open(embedder="off") as brain:
    brain.remember("Money is stored as integer cents")
    print(brain.recall("cents").hits[0].text)
"""
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(
    ["PIL", "anthropic", "cv2", "lancedb", "openai", "prometheus_client", "psycopg", "pyarrow", "rapidocr"]
))
import cingulum, cingulum.cli, cingulum.hooks.host, cingulum.mcp.server, cingulum.web.local
with cingulum.open("first", embedder="off") as first, cingulum.open("second", embedder="off") as second:
    first.goals.add("Ship the shop")
    first.sleep()
    first.backup()
    first.export("export")
    second.import_from("export")
    print([goal.title for goal in second.goals.list()])
"""


def imported(nodes):
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names}


def plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()


@pytest.mark.slow
def test_a_brain_works_without_the_modules_that_windows_lacks(folder):
    done = subprocess.run([sys.executable, "-c", WITHOUT_POSIX], capture_output=True, text=True)
    assert "integer cents" in done.stdout, done.stderr


@pytest.mark.slow
def test_an_export_comes_back_with_no_extra_installed(folder, tmp_path):
    done = subprocess.run([sys.executable, "-c", WITHOUT_EXTRAS], capture_output=True, text=True, cwd=tmp_path)
    assert "Ship the shop" in done.stdout, done.stderr


@pytest.mark.slow
def test_every_import_is_declared_and_none_at_the_top_needs_posix():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for name, listed in project["optional-dependencies"].items() if name != "dev" for each in listed]
    declared = {plain(re.match(r"[\w.-]+", each)[0]) for each in [*project["dependencies"], *extras]}
    providers = packages_distributions()
    for path in (ROOT / "src").rglob("*.py"):
        tree = ast.parse(path.read_bytes())
        assert not imported(tree.body) & POSIX_ONLY, path
        for name in imported(list(ast.walk(tree))) - sys.stdlib_module_names - {"cingulum"}:
            assert declared & set(map(plain, providers.get(name, [name]))), f"{path} imports {name}"
