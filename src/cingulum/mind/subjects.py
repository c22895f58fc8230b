"""The larger subjects that hang off the brain. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from cingulum.attention.reach import Reach

if TYPE_CHECKING:
    pass


class Subjects:
    def _reach(self) -> Reach:
        """With any edits to the files taken in."""
        raise NotImplementedError
