import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cingulum.cognition import cues
from cingulum.cognition.cues import Cues
from cingulum.errors import ModelUnavailable
from cingulum.models.head import EMBEDDER
from cingulum.turn import hearing

WORDED = {
    "Thanks a lot, see you tomorrow": "trivial",
    "Why did we choose the smaller instance?": "history",
    "No, you edited the wrong module": "correction",
    "That worked, please commit": "approval",
    "Never rebase a shared branch": "rules",
    "I like my commit messages short": "rules",
}
MEANT = {
    "What was the trick we used for the slow joins?": "history",
    "You dropped the timezone when you moved that code": "correction",
    "Lovely, the chart is finally readable": "approval",
    "I hate abbreviations in names": "rules",
}
ORDINARY = [
    "remember my dog is called Biscuit",
    "The settings page never loads",
    "The importer always skips the last row",
    "The wrong logo shows on the invoice",
    "No results appear when I search",
    "Is this a good index for the query?",
    "Should we always pin versions?",
    "Use the staging bucket for now",
    "If it looks good, tell me",
    "Explain this:\n```\n# Always call close() first.\n```\n> No, that is wrong",
    "为什么这个测试失败了",
]


class Watched:
    def __init__(self, embedder, name=EMBEDDER):
        self.name, self.texts, self._embedder = name, [], embedder

    def embed(self, texts, *, query=False):
        self.texts += texts
        if self._embedder is None:
            raise ModelUnavailable("offline")
        return self._embedder.embed(texts)


def found(read):
    return [name for name in Cues._fields if name != "asks" and getattr(read, name)]


@pytest.mark.parametrize(("message", "cue"), WORDED.items())
def test_plain_wording_is_read_with_any_embedder_or_none(message, cue, embedder):
    other = Watched(embedder, "another/model")
    for each in (embedder, None, other, Watched(None)):
        assert found(hearing.read(message, each)) == [cue]
    assert not other.texts


@pytest.mark.parametrize(("message", "cue"), MEANT.items())
def test_the_head_hears_what_the_wording_misses(message, cue, embedder):
    assert (found(cues.read(message)), found(hearing.read(message, embedder))) == ([], [cue])


@pytest.mark.parametrize("message", ORDINARY)
def test_a_look_alike_is_no_cue(message, embedder):
    assert found(hearing.read(message, embedder)) == []


def test_only_the_sentence_with_the_rule_is_kept_and_only_if_it_stands_alone(embedder):
    rule = "I hate abbreviations in names."
    assert hearing.read(f"Rename the fields in the order form. {rule} Then run it.", embedder).rules == (rule,)
    assert not hearing.read("Never do that again", embedder).rules
    assert not hearing.read("Summarise this. " + "Always wear a helmet on site. " * 60, embedder).rules


def test_small_talk_costs_no_vector_and_a_long_message_three_short_ones(embedder):
    watched = Watched(embedder)
    assert hearing.read("ok thanks", watched).trivial and not watched.texts
    hearing.read(" ".join(f"We always had {'very ' * 50}slow step {number}." for number in range(4000)), watched)
    assert 0 < len(watched.texts) <= 3 and max(map(len, watched.texts)) <= hearing.PASSAGE_CHARACTERS


class Flat:
    name = EMBEDDER

    def embed(self, texts, *, query=False):
        return np.full((len(texts), 384), 384**-0.5, np.float32)


@given(st.lists(st.sampled_from([*WORDED, *MEANT, *ORDINARY, ". ", "\n"]) | st.text(), max_size=8).map("".join))
def test_any_text_is_read_and_its_rules_are_its_own_words(message):
    read = hearing.read(message, Flat())
    assert all(rule in message for rule in read.rules) and len(read.rules) <= cues.MOST_RULES
    assert not (read.correction and read.approval)
