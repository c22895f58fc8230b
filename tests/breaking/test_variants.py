import random
from collections import defaultdict
from datetime import datetime

import pytest
from importers.readers import read

from benchmarks.guarantees.variants import MISREAD, REFUSED, SAME, away_from_greenwich, outcome, tried
from benchmarks.guarantees.variants_changes import Variant, variants
from benchmarks.guarantees.variants_samples import SAMPLES, Result
from cingulum.files import encodings, front_matter

CUTS_TRIED = 300


def test_no_variant_is_misread(tmp_path):
    """Each change on one of the files that it applies to, and some of the cuts."""
    chance, by_change, cuts = random.Random(1), defaultdict(list), []
    with away_from_greenwich():
        for each in variants():
            (cuts if each.family == "Cut off" else by_change[each.name, each.sample.reader]).append(each)
        chosen = [*map(chance.choice, by_change.values()), *chance.sample(cuts, CUTS_TRIED)]
        results = list(tried(chosen, tmp_path))
    assert [(each.sample.format, each.name, got) for each, what, got in results if what == MISREAD] == []
    assert {what for _, what, _ in results} == {SAME, REFUSED}


@pytest.mark.parametrize("result", [Result(("a",)), Result(("a",), ("odd",)), Result(("a", "x"), ("cut short",))])
def test_silence_a_wrong_cause_and_a_wrong_fact_are_misreads(result):
    assert outcome(Variant(SAMPLES[0], "", "", b"", "cut short"), Result(("a", "b")), result) == MISREAD


def test_a_short_year_is_read_once_the_order_is_given(tmp_path):
    rows = "date,role,text\n25-03-24,user,hello\n"
    assert read(tmp_path / "a.csv", rows).turns == []
    assert read(tmp_path / "a.csv", dates="day-first").turns[0].at == datetime(2024, 3, 25).astimezone()


@pytest.mark.parametrize("text", ["It’s Zoë’s café", "Größe für Ärzte", "¿Qué año?", "À bientôt, garçon"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_western_text_is_not_taken_for_a_macs(text, encoding):
    assert encodings.decode(f"{text}\n".encode(encoding)) == f"{text}\n"


@pytest.mark.parametrize(
    "text",
    [
        "# Skills\n\n```\n---\nname: example\n---\n```\n",
        "Shopping\n---\nmilk: two\n---\n",
        "---\nOnce upon a time\n---\n",
    ],
)
def test_prose_is_not_taken_for_mistyped_front_matter(text):
    assert front_matter.split(text) == ("", {}, text)
