"""Thorough recall, a brief within a budget, and a conversation opened from its description."""

import pytest
from helpers import ids, run, run_json, when

import cingulum
from cingulum import Turn
from cingulum.models.transformer import Transformer
from cingulum.recall.pack import tokens
from cingulum.settings import MULTILINGUAL_MODEL, RecallSettings


@pytest.mark.slow
def test_thorough_recall_reads_a_bounded_pool(brain, monkeypatch):
    """Field report: reranking 400 facts took 108 seconds."""
    brain.record("s", [Turn("user", f"Server {number} is in rack {number % 7}") for number in range(400)])
    pairs, real = [], Transformer.run
    monkeypatch.setattr(Transformer, "run", lambda self, text: pairs.append(text) or real(self, text))
    found = brain.recall("Which rack is server 123 in?", 400, effort="thorough")
    assert 0 < sum(isinstance(each, tuple) for each in pairs) <= RecallSettings().rerank_pool
    assert found.hits[0].text.startswith("Server 123 ") and found.hits[0].why["reranker"] > 0


@pytest.mark.parametrize(
    ("setting", "said"), [("rerank_seconds = 0", "had time for 0 of 2"), ('reranker = "/nowhere"', "fast effort")]
)
def test_out_of_time_or_without_its_model_it_gives_the_fast_answer_and_says_so(folder, embedder, setting, said):
    folder.mkdir()
    (folder / "config.toml").write_text(f"[recall]\n{setting}")
    with cingulum.open(embedder=embedder) as brain:
        brain.remember("Logs are kept for a month"), brain.remember("The office closes at six")
        found = brain.recall("log retention", effort="thorough")
        assert ids(found) == ids(brain.recall("log retention")) and said in found.degraded[0]


def test_a_brief_holds_its_budget_and_puts_titles_before_bodies(brain):
    brain.remember("We deploy from the release branch", "Main is too noisy. " * 25)
    brain.remember("Deploys from the release branch need a tag")
    brain.remember("The office closes at six")
    briefs = {budget: brain.brief("which branch do we deploy from", budget) for budget in (5, 30, 70, 400)}
    assert all(tokens(each.text) == each.tokens <= budget for budget, each in briefs.items())
    assert [len(each.found.hits) for each in briefs.values()] == [0, 1, 2, 2]
    assert "noisy" in briefs[400].text and "noisy" not in briefs[70].text
    assert brain.brief("best pizza in Naples").text == ""
    assert run_json("recall", "which branch do we deploy from", "--budget", 70)["text"] == briefs[70].text


def test_a_described_conversation_is_opened_at_the_right_place(brain):
    filler = [Turn("user", f"Rename variable number {number}") for number in range(30)]
    brain.record("other", filler)
    turns = brain.record(
        "long", [*filler, Turn("user", "Customers are getting every confirmation email twice"), *filler]
    )
    description = "that time we looked into duplicate emails"
    episode = brain.episode(description, 8)
    assert episode.transcript.session.id == "long" and episode.found.hits[0].id == turns[30]
    assert [turn.id for turn in episode.transcript.turns] == turns[27:35]
    assert f"> {turns[30][:9]}" in run("recall", description, "--conversation").stdout


@pytest.mark.parametrize(
    "text", ["Die Rechnungen werden immer am ersten Werktag des Monats verschickt", "发票总是在每月第一个工作日寄出"]
)
def test_a_brain_in_another_language_gets_a_hint(brain, text):
    brain.remember("Invoices are sent on the first working day")
    brain.record("s", [Turn("user", "def total(items): return sum(item.price for item in items)")])
    assert brain.status().hints == []
    brain.remember(text)
    assert MULTILINGUAL_MODEL in brain.status().hints[0] and brain.recall("invoices").hints


def test_an_opened_conversation_keeps_to_the_scope_and_the_time(brain):
    (seen,) = brain.record(
        "mix", [Turn("user", "Planning the kitchen renovation", when("2025-03-01T10:00"))], scope="a"
    )
    brain.record("mix", [Turn("user", "The merger is off", when("2025-03-01T11:00"))], scope="b")
    brain.record("mix", [Turn("user", "We cancelled it", when("2025-08-01T10:00"))], scope="a")
    episode = brain.episode("kitchen renovation", scope="a", as_of=when("2025-04-01T10:00"))
    assert [turn.id for turn in episode.transcript.turns] == [seen]
