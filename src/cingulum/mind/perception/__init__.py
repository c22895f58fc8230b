"""Images become memories when someone asks. Unasked, it only says that they can, and opens no file."""

import re
from collections.abc import Iterable
from importlib.util import find_spec

from cingulum.attention.protocol import Attending, Moment
from cingulum.cognition.cues.text import END_CHARACTERS
from cingulum.cognition.faculty import Bid
from cingulum.index.sight import Sight

NAME = "perception"
# It is said once a session.
KEY = "see"
CANDIDATES = 8
_SUFFIX = re.compile(r"\.(?:png|jpe?g|webp|gif|bmp|tiff?)(?![\w-]|\.\w)", re.IGNORECASE)
_STEM = re.compile(r"[\w@+.-]{1,80}$")


def named_image(message: str) -> str | None:
    """The last part of the first image's name, unless that is an address or a pattern."""
    opening = message[:END_CHARACTERS]
    for suffix in _SUFFIX.finditer(opening):
        word = re.split(r"\s", opening[: suffix.start()])[-1]
        if "://" not in word and "*" not in word and (stem := _STEM.search(word)):
            return stem[0] + suffix[0]
    return None


class PerceptionFaculty(Attending):
    name = NAME

    def offer(self, moment: Moment) -> Iterable[Bid]:
        if KEY in moment.said or not (moment.may_keep and (name := named_image(moment.message))):
            return ()
        if not find_spec("rapidocr"):
            return ()
        found = self.reach.search(
            f"image {name}", Sight(moment.scope, "memories", kinds=("event",)), CANDIDATES, "fast"
        )
        if any(hit.text.partition("\n")[0].endswith(f" {name}") for hit in found.hits):
            return ()
        words = f"Memory has not seen {name}. If it is worth keeping, Cingulum's see tool stores its text and layout."
        return [Bid(KEY, words, hope=0.3)]


FACULTY = PerceptionFaculty
