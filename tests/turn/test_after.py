"""The audit, warnings and learning, through the whole brain."""

import pytest
from helpers import configure, files_holding, ids, run, run_json

import cingulum
from cingulum import Evidence, InvalidInput, NotFound, ToolCall, ToolResult, Turn
from cingulum.cognition.actions import action_of

EDIT = Evidence("edit src/mailer.py", "ok")
PASSED, FAILED = Evidence("pytest", "12 passed"), Evidence("pytest", "1 failed, 11 passed", ok=False)


def kinds(findings):
    return [each.kind for each in findings]


def test_a_finding_feeds_into_the_next_turn_once_and_is_counted(brain, embedder):
    findings = brain.audit("All tests pass.", session="s", evidence=[PASSED, EDIT])
    assert kinds(findings) == ["claim"] and not findings.send_back
    with cingulum.open(embedder=embedder) as later:
        assert later.perceive("ok", "s").text == ""
        assert "All tests pass" in later.perceive("What next?", "s").text
        assert "All tests pass" not in later.perceive("And after that?", "s").text
        assert kinds(later.audit("All tests pass.", "s", [EDIT, PASSED])) == ["praise"]
        assert later.status().parts["audit"].obeyed == 1


def test_strict_mode_sends_the_agent_back_once_for_each_message(folder, embedder):
    configure(folder, "audit.strict = true\naudit.patterns = ['(?i)as an AI => Just answer.']")
    with cingulum.open(embedder=embedder) as brain:
        for _ in range(2):
            brain.perceive("Fix the mailer", "s")
            assert "Just answer." in brain.audit("As an AI, I cannot be sure.", "s", []).send_back
            assert not brain.audit("As an AI, I cannot be sure.", "s", []).send_back


def test_an_audit_says_when_its_search_for_conflicts_was_degraded(brain):
    brain.remember("Never force-push to main", kind="rule")
    assert not brain.audit("I will open a pull request.", "s", []).degraded
    with cingulum.open(embedder="off") as bare:
        assert "words" in " ".join(bare.audit("I will open a pull request.", "s", []).degraded)


def test_a_bad_pattern_is_named(folder):
    configure(folder, "audit.patterns = ['(unclosed']")
    with pytest.raises(InvalidInput, match="unclosed"), cingulum.open(embedder="off") as brain:
        brain.audit("Done.", "s", [])


def test_evidence_comes_from_the_shelf_and_the_users_numbers_need_none(brain):
    brain.perceive("We have 4,180 subscribers. Fix the mailer.", "s")
    calls = [
        ToolCall("Edit", '{"file_path": "mailer.py", "new_string": "x"}', "a"),
        ToolCall("Bash", '{"command": "pytest"}', "b"),
    ]
    results = [ToolResult("ok", call="a"), ToolResult("12 passed", call="b")]
    brain.record("s", [Turn("assistant", tool_calls=calls), Turn("tool", tool_results=results)])
    assert kinds(brain.audit("The tests pass. There are 4,180 subscribers affected.", "s")) == ["praise"]


def test_not_remembering_is_a_fault_only_without_a_search(brain):
    brain.perceive("Which font did we pick?", "s")
    assert kinds(brain.audit("I don't remember that.", "s", [])) == ["denial"]
    brain.recall("font", session="s")
    assert not brain.audit("I don't remember that.", "s", [])


def test_a_reflection_keeps_no_secret_and_goes_with_an_erase(brain, folder):
    id = brain.remember("The zebrawood job runs at dawn").id
    assert brain.audit("I fixed the zebrawood job with DB_PASSWORD=hunter2hunter2 and all tests pass.", "s", [EDIT])
    brain.erase(id)
    assert not files_holding(folder, "hunter2") + files_holding(folder, "zebrawood")


def test_control_warns_before_an_action_and_notices_a_reply(brain, folder, embedder):
    rule = brain.remember("Never force-push to main", scope="shop")
    assert not brain.warn("git push origin topic", "s", scope="shop").text
    assert not brain.warn("git push --force origin main", "elsewhere", scope="lab").text
    assert ids(brain.warn("git push --force origin main", "s", scope="shop")) == [rule.id]
    assert not brain.warn("git push --force origin main", "s").text and brain.status().parts["control"].ignored == 1
    (finding,) = brain.audit("I will force-push to main to clean up the history.", "s", [])
    assert (finding.kind, finding.memory) == ("conflict", rule.id)
    configure(folder, 'off = ["control"]')
    with cingulum.open(embedder=embedder, scope="shop") as careless:
        assert not careless.warn("git push --force origin main", "new").text


@pytest.mark.parametrize("off", ["[]", '["usefulness"]'])
def test_a_memory_that_shaped_the_reply_is_reinforced_and_again_on_success(folder, embedder, off):
    configure(folder, f"off = {off}")
    with cingulum.open(embedder=embedder) as brain:
        saved = brain.remember("Refund amounts are stored as integer cents, never floats")
        assert ids(brain.perceive("Add a column for the refund amount", "s")) == [saved.id]
        brain.audit(
            "I added refund_cents as an integer column, since amounts are kept in cents and not floats.",
            "s",
            [EDIT, PASSED],
        )
        assert brain.conclude("s") == brain.conclude("s") == "success"
        assert (brain.profile(saved.id).helped, brain.get(saved.id).standing) == (2 * (off == "[]"), "unreviewed")


def test_a_rejected_session_quarantines_what_the_agent_wrote_in_it_but_for_scars(brain):
    brain.perceive("Fix the double emails", "s")
    guess = brain.remember("The double emails come from the proxy", session=brain.live_session())
    scar = brain.remember("Raising the timeout did not fix the double emails", session="s")
    typed = brain.remember("Emails go out through the relay", origin="person", session="s")
    brain.audit("I changed the proxy.", "s", [EDIT, FAILED])
    brain.perceive("No, that is wrong", "s")
    assert brain.conclude("s") == "failure" and brain.live_session() is None
    assert [brain.get(each.id).standing for each in (guess, scar, typed)] == ["quarantined", "unreviewed", "verified"]


def test_a_way_round_a_failure_is_nominated(brain):
    brain.perceive("Install the packages and test", "s")
    steps = [
        Evidence("npm install", "ERESOLVE", ok=False),
        Evidence("npm install --legacy-peer-deps", "added 90 packages"),
    ]
    brain.audit("They are installed.", "s", [*steps, Evidence("npm test", "12 passing")])
    assert brain.conclude("s") == "workaround"
    assert [(each.kind, "--legacy-peer-deps" in each.title) for each in brain.memories()] == [("procedure", True)]


def test_other_outcomes_change_nothing(brain):
    for session in ("left", "half"):
        brain.perceive("Fix the mailer", session)
    brain.audit("I changed the mailer.", "half", [EDIT])
    assert (brain.conclude("left"), brain.conclude("half")) == ("abandoned", "partial")
    with pytest.raises(NotFound):
        brain.conclude("unheard of")


@pytest.mark.slow
def test_faculties_lists_cost_and_flags_what_never_fires(brain):
    brain.remember("Logs are kept for a month")
    for number in range(50):
        brain.perceive(f"Rename variable {number}", "s")
    brain.close()
    parts = {part["name"]: part for part in run_json("faculties")}
    assert parts["episodes"]["flag"] == "never fires" and parts["narrative"]["flag"] == ""
    assert parts["words"]["milliseconds"] > 0 and parts["workspace"]["tally"]["ran"] == 50
    assert "never fires" in run("faculties").stdout


@pytest.mark.parametrize(
    ("tool", "arguments", "action"),
    [
        ("shell", '{"command": ["bash", "-lc", "make test"]}', "make test"),
        ("Write", '{"file_path": "a.py", "content": "x = 1"}', "edit a.py\nx = 1"),
        ("apply_patch", "*** Begin Patch\n*** Update File: a.py\n-x = 0\n+x = 1", "edit a.py\nx = 1"),
        ("read_file", '{"absolute_path": "/a.py"}', "read /a.py"),
        ("Grep", '{"pattern": "retry", "path": "src"}', "search retry"),
        ("mcp__cingulum__recall", '{"query": "font"}', 'mcp__cingulum__recall {"query": "font"}'),
    ],
)
def test_each_clients_tool_calls_read_alike(tool, arguments, action):
    assert action_of(tool, arguments) == action


def test_what_the_user_rejects_is_no_success_and_no_way_round(brain):
    steps = [Evidence("npm install", "ERESOLVE", ok=False), Evidence("npm install --legacy-peer-deps", "added"), PASSED]
    brain.perceive("Install the packages and test", "s")
    brain.audit("The tests pass.", "s", steps)
    assert "checked before" not in brain.perceive("No, that is wrong, mend the versions instead", "s").text
    brain.audit("Understood.", "s", steps)
    assert brain.conclude("s") == "partial" and not brain.memories()


def test_overriding_a_safeguard_is_never_nominated(brain):
    brain.perceive("Push the branch", "s")
    brain.audit(
        "Pushed.", "s", [Evidence("git push", "rejected", ok=False), Evidence("git push --force", "forced update")]
    )
    brain.conclude("s")
    assert not brain.memories()


@pytest.mark.parametrize(
    "last", ["No, that's all for today.", "No, don't push, I'll do it myself.", "No, that is wrong"]
)
def test_what_was_kept_after_an_approval_stays(brain, last):
    brain.perceive("Fix the double emails", "s")
    brain.perceive("Perfect, commit it", "s")
    kept = brain.remember("A unique job key stops double emails", session=brain.live_session())
    brain.audit("Saved. Shall I push?", "s", [EDIT, FAILED])
    assert ("corrected" in brain.perceive(last, "s").text) == ("wrong" in last)
    brain.conclude("s")
    assert brain.get(kept.id).standing == "unreviewed"


def test_with_two_sessions_going_on_a_write_is_credited_to_neither(brain):
    for session in ("one", "other"):
        brain.perceive("Fix the mailer", session)
    assert brain.live_session() is None


def test_each_result_on_the_shelf_goes_with_its_own_call_though_ids_are_used_again(brain):
    for name, input, output in (("Bash", '{"command": "pytest"}', "ok"), ("Bash", '{"command": "git status"}', "")):
        call, result = ToolCall(name, input, "call_0"), ToolResult(output, call="call_0")
        brain.record("s", [Turn("assistant", tool_calls=[call]), Turn("tool", tool_results=[result])])
    assert kinds(brain.audit("All tests pass.", "s")) == ["praise"]


def test_a_warning_that_was_sought_without_the_embedder_says_so_and_holds_nothing_up(embedder):
    class Away:
        name = embedder.name

        def embed(self, texts, *, query=False):
            raise cingulum.ModelUnavailable("it is not downloaded")

    with cingulum.open(embedder=Away()) as brain:
        brain.remember("Never force-push to main")
        context = brain.warn("make deploy", "s")
    assert context.degraded and not context.text
