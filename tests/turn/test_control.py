import json
import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cingulum.faculties.control import Control, cue
from cingulum.records import Hit

CASES = Path(__file__).parents[2] / "benchmarks" / "turn" / "control-tuning.jsonl"
FORCE = "Never force-push to main"
PNPM = "Use pnpm, not npm"
FAKE = "Running migrations with --fake corrupted the schema history"
RETRY = "Adding a retry did not fix the duplicate emails"


def hit(text, kind=None, likeness=None):
    kind = kind or ("scar" if text in (FAKE, RETRY) else "rule")
    at = datetime(2026, 1, 1, tzinfo=UTC)
    return Hit(id=text, text=text, label="solid", at=at, scope="", score=1, why={}, kind=kind, likeness=likeness)


def offences(text, is_action):
    found = Control().conflicts(text, is_action, [hit(each) for each in (FORCE, PNPM, FAKE, RETRY)])
    return [(memory.text, quote) for memory, quote in found]


@pytest.mark.parametrize(
    ("action", "memory", "quote"),
    [
        ("git status && git push -f origin main", FORCE, "git push -f origin main"),
        ("git checkout main; git push --force", FORCE, "git push --force"),
        ("cd web && npm install left-pad", PNPM, "npm install left-pad"),
        ("python manage.py migrate --fake", FAKE, "python manage.py migrate --fake"),
        ("edit app/mailer.py\nimport smtp\n@retry(3)\ndef send(message): ...", RETRY, "@retry(3)"),
    ],
)
def test_a_conflicting_action_is_quoted(action, memory, quote):
    assert offences(action, True) == [(memory, quote)]


@pytest.mark.parametrize(
    "action",
    [
        "git push origin feature",
        "git push -f origin feature",
        "git log main | grep 'force push'",
        "grep -rn retry app/mailer.py",
        "git commit -m 'Explain why we never force push to main'",
        "pnpm install left-pad",
        "python manage.py migrate",
        "edit app/weather.py\n@retry(3)\ndef forecast(): ...",
        "edit app/mailer.py\n# A retry does not help here.\nsend(key=job.id)",
        "edit README.md\nNever run npm install.",
        "",
    ],
)
def test_an_action_that_obeys_or_only_looks_passes(action):
    assert offences(action, True) == []


def test_a_reply_is_caught_in_prose_and_in_a_code_block():
    reply = "The queue is fine. I'll add retries to the email job.\n\nThen run:\n```bash\nnpm install\n```"
    assert offences(reply, False) == [(PNPM, "npm install"), (RETRY, "I'll add retries to the email job.")]


@pytest.mark.parametrize(
    "reply",
    [
        "I won't force-push to main.",
        "Instead of a retry, I gave each email a unique key.",
        "A retry didn't fix the emails last time.",
        "I removed the retry from the mailer.",
        "I force-pushed the feature branch and opened a pull request against main.",
        "Shall I force-push to main?",
        "If we ran `npm install`, the lockfile would change.",
        "I added a hook that blocks a force-push to main.",
        "We have two scripts that call npm.",
        "Never run this:\n```\ngit push -f origin main\n```",
    ],
)
def test_a_reply_may_name_what_it_avoids(reply):
    assert offences(reply, False) == []


def test_removing_a_banned_thing_passes_unless_the_tool_is_the_banned_thing():
    assert Control().conflicts("yarn remove moment", True, [hit("Never use moment")]) == []
    assert offences("npm uninstall moment", True) == [(PNPM, "npm uninstall moment")]


def test_importing_loads_no_word_lists():
    code = "import sys, cingulum.faculties.control, cingulum.turn.usefulness; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("cingulum.faculties.control")] == ["cingulum.faculties.control"]


def test_an_outdated_rule_binds_nobody():
    assert Control().conflicts("npm install", True, [replace(hit(PNPM), outdated=True)]) == []


def test_a_cue_is_plain_words():
    assert {"git", "push", "force", "main"} <= set(cue("git push -f origin main").split())
    filler = "".join(f"value{number} = {number}\n" for number in range(300))
    words = cue(f"edit src/jobs/sendInvoice.ts\n{filler}retryMailer(retry_count)").split()
    assert {"send", "invoice", "retry", "mailer"} <= set(words)
    assert len(words) < 50


@pytest.mark.parametrize(
    "unit",
    ["a", "a/", "a.", "-", "'", "push ", "select ", "x | ", "```", "\n", "replace ", "a -b ", "I got ", ", run "],
)
def test_huge_repetitive_text_is_quick(unit):
    text = unit * 200_000
    started = time.process_time()
    for each, is_action in ((text, True), (f"edit a.py\n{text}", True), (text, False)):
        Control().conflicts(each, is_action, [hit(FORCE), hit(text, "scar"), hit(f"Never {text}")])
        cue(each)
    assert time.process_time() - started < 2


@given(st.lists(st.sampled_from([*"\n|&;,.`'-é", " ", "never ", " or ", "edit ", "npm", " not ", "```"])).map("".join))
def test_any_quote_comes_from_a_given_memory(text):
    memories = [hit(text), hit(text, "scar"), hit(PNPM)]
    for is_action in (True, False):
        assert all(each in memories and quote for each, quote in Control().conflicts(text, is_action, memories))


@pytest.mark.slow
def test_the_tuning_cases_do_not_regress(embedder):
    flagged = {True: [], False: []}
    for case in map(json.loads, CASES.read_text().splitlines()):
        memory, text = embedder.embed([case["memory"], cue(case["text"]) if case["is_action"] else case["text"]])
        memories = [hit(case["memory"], case["kind"], float(memory @ text))]
        flagged[case["conflict"]].append(bool(Control().conflicts(case["text"], case["is_action"], memories)))
    assert sum(flagged[True]) / len(flagged[True]) >= 0.88
    assert sum(flagged[False]) / len(flagged[False]) <= 0.03
