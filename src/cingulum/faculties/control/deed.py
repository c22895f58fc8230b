"""One thing that an action or a reply does."""

from collections.abc import Set
from typing import Literal, NamedTuple


class Deed(NamedTuple):
    """`concepts` are what it involves, and `setting` what the text around it is about.

    `omits` is what it says that it leaves out: "deployed without running the tests". One that `undoes` takes a thing out.
    """

    text: str
    form: Literal["command", "edit", "prose"]
    concepts: Set[str]
    setting: Set[str]
    only_looks: bool = False
    omits: Set[str] = frozenset()
    undoes: bool = False
