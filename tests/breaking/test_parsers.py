"""Our own parsers raise nothing but our errors, on a seeded sample of what the fuzzer feeds them."""

import pytest

import cingulum
from benchmarks.guarantees.fuzz import fuzz
from benchmarks.guarantees.fuzz_targets import TARGETS, Target
from cingulum.files import front_matter
from cingulum.mind.skills import document


@pytest.fixture
def wordy():
    with cingulum.open(embedder="off") as brain:
        yield brain


@pytest.mark.slow
def test_no_parser_fails_on_a_seeded_sample(wordy):
    failures = {name: found for name, target in TARGETS.items() if (found := fuzz(target, wordy, seed=1, inputs=15))}
    assert not failures


def test_the_fuzzer_reports_a_crash_with_its_input():
    brittle = Target(lambda _, text: text.encode("ascii"), TARGETS["wikilinks"].inputs)
    ((place, given),) = fuzz(brittle, None, seed=1, inputs=100).items()
    assert place.startswith("UnicodeEncodeError") and "\\" in given


def test_an_escape_beyond_unicode_is_invalid_yaml():
    with pytest.raises(cingulum.InvalidInput, match="not valid YAML"):
        front_matter.split('---\na: "\\UFFFFFFFF"\n---\n')


def test_a_skills_requirements_may_be_nested_without_end():
    text = f"---\ndescription: Tidy\nmetadata:\n  openclaw: '{'[' * 5000}'\n---\nSort the files."
    assert document.parts_of(document.read(text)).preconditions == ()
