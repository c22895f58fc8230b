"""Notice when a brain has outgrown the default embedder, which knows only English."""

import numpy as np

from cingulum.cognition.english import unlike_english
from cingulum.index.index import View
from cingulum.index.rows import Shape
from cingulum.index.terms import mostly_unspaced
from cingulum.records import Embedder
from cingulum.settings import MULTILINGUAL_MODEL, EmbedderSettings

SAMPLE = 256
# Short texts are never told apart, so a brain that is all in another language shows well under all.
FOREIGN_SHARE = 0.15


def can_read(embedder: Embedder, query: str) -> bool:
    """To the default embedder, all Chinese or Thai looks alike, and its cosines would pass anything for an answer."""
    return not (mostly_unspaced(query) and embedder.name == EmbedderSettings().model)


def hints(view: View, embedder: Embedder | None, query: str = "") -> list[str]:
    if embedder is None or embedder.name != EmbedderSettings().model:
        return []

    def sample() -> np.ndarray:
        rows = view.columns.rows[1 :: max(1, len(view.columns.rows) // SAMPLE)]
        return np.asarray(rows["shape"][rows["stamp"] > 0] & Shape.UNLIKE_ENGLISH.value > 0)

    foreign = view.remembered("foreign", sample)
    if foreign.sum() <= FOREIGN_SHARE * len(foreign) and not (foreign.any() and unlike_english(query)):
        return []
    return [
        "Some of this brain is not in English, which is all that its embedder knows. "
        f'In config.toml, under [embedder], set model = "{MULTILINGUAL_MODEL}".'
    ]
