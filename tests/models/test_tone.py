import numpy as np
import pytest

from cingulum.errors import InvalidInput
from cingulum.models import tone
from cingulum.settings import EmbedderSettings

PLAIN = [
    "We deployed version 2.3 on Tuesday",
    "The error handler logs failures",
    "The panic handler prints a stack trace",
    "The happy path returns 200",
    "Our daughter has swimming on Thursdays",
    "What port does the server use?",
]
CHARGED = {
    "I was terrified when we wiped the production database": "fear",
    "Best day of my life: our daughter was born": "joy",
    "My father died last night and I can't stop crying": "sadness",
    "I'm furious that they shipped it without telling me": "anger",
    "The way he treated her was disgusting": "disgust",
}


def test_it_was_fitted_for_the_default_embedder():
    assert EmbedderSettings().model == tone.EMBEDDER


def test_plain_statements_are_calm_even_with_alarming_words(embedder):
    readings = tone.read(embedder.embed(PLAIN))
    assert {reading.emotion for reading in readings} == {"neutral"}
    assert max(reading.intensity for reading in readings) < 0.2


def test_charged_statements_are_named_signed_and_intense(embedder):
    readings = tone.read(embedder.embed(list(CHARGED)))
    assert [reading.emotion for reading in readings] == list(CHARGED.values())
    for emotion, valence, intensity in readings:
        assert (valence if emotion == "joy" else -valence) > 0.5 and intensity > 0.5


def test_readings_stay_in_range_for_any_vector():
    vectors = np.random.default_rng(0).normal(size=(300, 384)).astype(np.float32)
    readings = tone.read(np.vstack([vectors, vectors / 20, vectors * 0]))
    assert len(readings) == 900
    assert all(
        each.emotion in tone.EMOTIONS and abs(each.valence) <= 1 and 0 <= each.intensity <= 1 for each in readings
    )


def test_no_vectors_give_no_readings():
    assert tone.read(np.empty((0, 384), np.float32)) == []


@pytest.mark.parametrize("vectors", [np.ones((2, 768)), np.ones(384), np.full((1, 384), np.nan)])
def test_other_vectors_are_refused(vectors):
    with pytest.raises(InvalidInput, match="384"):
        tone.read(vectors)
