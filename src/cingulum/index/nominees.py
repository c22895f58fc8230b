"""How an index outside this machine's cache nominates the candidates of one recall."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cingulum.errors import StorageError
from cingulum.index.sight import Sight


class Unreachable(StorageError):
    """That index failed. The record and the local cache are unharmed."""


class Find(Protocol):
    """The best ordinals for some terms, or for a vector: current ones in `sight`, or with none, any at all."""

    def __call__(self, sought: Any, limit: int, sight: Sight | None = None, /) -> NDArray[np.int64]: ...


class Search(NamedTuple):
    """`tail` holds the ordinals that changed after what `find` knows."""

    find: Find
    tail: NDArray[np.int64]


class Nominees(NamedTuple):
    """Where one is None, the local index nominates."""

    words: Search | None = None
    meaning: Search | None = None
