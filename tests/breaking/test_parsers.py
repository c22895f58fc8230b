"""Our own parsers raise nothing but our errors, on a seeded sample of what the fuzzer feeds them."""

import pytest

import cingulum
from benchmarks.guarantees.fuzz import fuzz
from benchmarks.guarantees.fuzz_targets import TARGETS, Target


@pytest.fixture
def wordy():
    with cingulum.open(embedder="off") as brain:
        yield brain


def test_no_parser_fails_on_a_seeded_sample(wordy):
    failures = {name: found for name, target in TARGETS.items() if (found := fuzz(target, wordy, seed=1, inputs=15))}
    assert not failures


def test_the_fuzzer_reports_a_crash_with_its_input():
    brittle = Target(lambda _, text: text.encode("ascii"), TARGETS["wikilinks"].inputs)
    ((place, given),) = fuzz(brittle, None, seed=1, inputs=100).items()
    assert place.startswith("UnicodeEncodeError") and "\\" in given
