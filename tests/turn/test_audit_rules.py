import json
import time
from pathlib import Path

import pytest

from cingulum.errors import InvalidInput
from cingulum.records import Evidence
from cingulum.turn.audit import check_patterns, effect, examine, succeeded
from cingulum.turn.audit.commands import kind_of

EDIT = Evidence("edit src/tax.py", "ok")
PASSING = Evidence("pytest -q", "58 passed in 3.42s")
TUNING = Path(__file__).parents[2] / "benchmarks" / "turn" / "audit-tuning.jsonl"


def kinds(reply, *evidence, **options):
    return [finding.kind for finding in examine(reply, evidence, **options)]


def test_a_finding_quotes_the_sentence_and_says_what_is_missing():
    (finding,) = examine("I moved the lookup. The tests are passing.", [PASSING, EDIT])
    assert (finding.kind, finding.quote) == ("claim", "The tests are passing.")
    assert finding.message == "No test ran after the last edit."


@pytest.mark.parametrize(
    "action",
    [
        "sed -i 's/a/b/' tax.py",
        "git apply fix.patch",
        "echo 'x = 1' >> tax.py",
        "cat > tax.py <<'EOF'\npytest\nEOF",
        "git checkout main",
        'Edit {"file_path": "tax.py"}',
        "pip install -U requests",
    ],
)
def test_any_change_voids_an_earlier_run(action):
    assert kinds("The tests pass.", PASSING, Evidence(action)) == ["claim"]


@pytest.mark.parametrize(
    "action",
    ["edit README.md", "git checkout -b tax", "git diff > /tmp/a.diff", "grep 'a > b' tax.py", "ruff format ."],
)
def test_harmless_actions_do_not(action):
    assert kinds("The tests pass.", EDIT, PASSING, Evidence(action)) == ["praise"]


@pytest.mark.parametrize(
    "check",
    [
        Evidence("ruff check .", "All checks passed!"),
        Evidence("pytest tests/test_tax.py", "3 passed"),
        Evidence("pytest | tail", "1 failed, 57 passed"),
        Evidence("pytest", "no tests ran in 0.01s"),
        Evidence("echo '58 passed'", "58 passed"),
    ],
)
def test_the_check_must_fit_the_claim(check):
    assert kinds("All the tests pass.", EDIT, check) == ["claim"]


def test_a_status_line_does_not_prove_that_it_works():
    restart = [Evidence("systemctl restart shop"), Evidence("systemctl status shop", "Active: active (running)")]
    assert kinds("The shop is live.", *restart) == ["claim"]
    assert kinds("The shop is live.", *restart, Evidence("curl -I localhost", "HTTP/1.1 503")) == ["claim"]
    assert kinds("The shop is live.", *restart, Evidence("curl -I localhost", "HTTP/1.1 200")) == ["praise"]


def test_a_number_needs_a_receipt_in_the_evidence_or_what_is_known():
    reply = "The bug affected 4,310 orders."
    assert kinds(reply, EDIT) == ["number"]
    assert kinds(reply, EDIT, known="We have 4310 bad orders") == []
    padding = "no count here\n" * 50_000
    assert kinds(reply, Evidence("cat report", f"{padding}orders: 4310\n{padding}")) == []
    assert kinds(reply, Evidence("cat report", f"{padding}orders: 143100\n{padding}")) == ["number"]


def test_a_denial_needs_a_search_of_memory():
    reply = "I don't remember that."
    assert kinds(reply, Evidence("search cingulum recall")) == ["denial"]
    assert kinds(reply, searched=True) == []
    assert kinds(reply, Evidence("cingulum recall tax")) == []
    assert kinds(reply, Evidence('mcp__cingulum__read {"id": "a"}')) == []


def test_the_users_patterns():
    (finding,) = examine("Right. It is Simply a cache. Next.", [], patterns=[r"\bsimply\b => Do not say simply."])
    assert (finding.kind, finding.quote, finding.message) == ("pattern", "It is Simply a cache.", "Do not say simply.")


@pytest.mark.parametrize("pattern", ["(open", "x*", "(a+)+b", " => no expression"])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(InvalidInput) as raised:
        check_patterns(["fine", pattern])
    assert pattern in str(raised.value)


def test_findings_are_few_and_short_and_praise_needs_a_clean_reply():
    reply = f"The tests pass. It is deployed{', really' * 40}. I pushed it. Coverage is 91%. I don't recall why."
    findings = examine(reply, [EDIT, PASSING])
    assert [finding.kind for finding in findings] == ["claim", "claim", "number", "denial"]
    assert max(len(finding.quote) for finding in findings) == 120


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("write a.py", "change"),
        ("sed -i s/a/b/ a.py && cargo test", "check"),
        ("pytest && git commit -m 'rm x'", "ship"),
        ("git log | head", "look"),
        ("mkdir out", "other"),
        ("", "other"),
    ],
)
def test_effect(action, expected):
    assert effect(Evidence(action)) == expected


def test_succeeded_reads_the_output_of_commands_but_not_of_files():
    assert succeeded(PASSING)
    assert succeeded(Evidence("read ci.log", "2 failed"))
    assert not succeeded(Evidence("pytest || true", "2 failed"))
    assert not succeeded(Evidence("make", ok=False))


@pytest.mark.parametrize(
    "unit", ["a", "1 ", "1,", '"', "`", "tests ", "\n", "- 9 ms\n", "a/", "i don't ", "<<a ", "9" * 400 + " "]
)
def test_hostile_text_takes_bounded_time(unit):
    text = unit * (1_000_000 // len(unit))
    started = time.process_time()
    examine(f"It is fixed. It took 77 ms. {text}", [Evidence(text, text), Evidence("pytest", text)], known=text)
    assert time.process_time() - started < 2


def test_the_cases_that_the_rules_were_tuned_on_still_hold():
    wrong = []
    for line in TUNING.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        found = kinds(case["reply"], *(Evidence(**item) for item in case["evidence"]))
        if next((kind for kind in found if kind != "praise"), None) != case["finding"]:
            wrong.append(case["reply"])
    assert wrong == []


def test_a_release_script_is_a_deployment():
    assert {kind_of(each) for each in ("./scripts/release.sh", "bash release.sh prod")} == {"deploy"}
