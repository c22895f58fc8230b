"""One thing that an action or a reply does."""

from collections.abc import Set
from typing import Literal, NamedTuple


class Deed(NamedTuple):
    """`concepts` are what it involves, `setting` what all the deeds of its text do, and `mentions` the rest.

    `omits` is what it says that it leaves out: "deployed without running the tests". One that `undoes` takes
    something away. With a `verb`, it offends only against a ban on that verb: to compare with a thing is not to use it.
    """

    text: str
    form: Literal["command", "edit", "prose"]
    concepts: Set[str]
    setting: Set[str]
    only_looks: bool = False
    mentions: Set[str] = frozenset()
    omits: Set[str] = frozenset()
    undoes: bool = False
    verb: Set[str] = frozenset()
