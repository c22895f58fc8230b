"""The larger subjects that hang off the brain. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from cingulum.attention.reach import Reach

if TYPE_CHECKING:
    from cingulum.mind.goals.goals import Goals
    from cingulum.mind.mood.feelings import Mood


class Subjects:
    def _reach(self) -> Reach:
        """With any edits to the files taken in."""
        raise NotImplementedError

    @property
    def goals(self) -> "Goals":
        from cingulum.mind.goals.goals import Goals

        return self._reach().part(Goals)

    def mood(self) -> "Mood":
        """How goals and sessions have been going, with the tones of the latest message and reply."""
        from cingulum.mind.mood.feelings import Feelings

        return self._reach().part(Feelings).mood()
