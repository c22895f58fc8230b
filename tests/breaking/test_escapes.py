import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.guarantees.variants_escapes import CODES, LEAK

ROOT = Path(__file__).parents[2]
CARELESS = """
import logging, sys, click
from cingulum import cli
from cingulum.cli.common import progress_bars

@cli.app.command()
def careless():
    codes = sys.stdin.buffer.read().decode()
    print("printed", codes)
    click.echo(f"echoed {codes}", err=True, color=True)
    with progress_bars() as progress:
        progress(f"stage [/] {codes}", 1, 2)
        logging.getLogger("cingulum").warning("warned %s", codes)
    raise RuntimeError(f"raised {codes}")

cli.main()
"""


@pytest.mark.slow
def test_a_command_that_takes_no_care_still_sends_no_codes(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "300")
    done = subprocess.run([sys.executable, "-c", CARELESS, "careless"], input=CODES.encode(), capture_output=True)
    written = (done.stdout + done.stderr).decode()
    assert LEAK.search(CODES) and not LEAK.search(written)
    for way in ("printed", "echoed", "stage [/]", "warned", "raised"):
        assert f"{way} \ufffd[7777m" in written
    assert "\x1b[?25l" in written  # The progress bar's own codes do pass.


@pytest.mark.slow
def test_commands_show_stored_codes_as_text():
    command = [sys.executable, "-m", "benchmarks.guarantees.variants_escapes", "ask", "show"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_nothing_is_written_for_a_spreadsheet_to_open():
    """Whoever adds such a writer must also keep a cell that begins with = + - or @ from being a formula."""
    writes_tables = re.compile(r"csv\.(writer|DictWriter)|from csv import|\.to_csv|text/csv|openpyxl|xlsxwriter")
    sources = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".py", ".js", ".html")]
    assert sources
    assert [path.name for path in sources if writes_tables.search(path.read_text("utf-8"))] == []


def test_an_export_holds_only_markdown_and_json_lines(brain, tmp_path):
    brain.remember("=1+1.csv", "@SUM(A1)")
    brain.export(tmp_path / "out")
    assert {path.suffix for path in (tmp_path / "out").rglob("*") if path.is_file()} == {".md", ".jsonl"}
