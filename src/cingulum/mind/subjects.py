"""The larger subjects that hang off the brain. Each is imported when it is first used."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

from cingulum.attention.reach import Reach

if TYPE_CHECKING:
    from cingulum.mind.analogy.analogies import Analogies
    from cingulum.mind.creativity.ideas import Ideas
    from cingulum.mind.curiosity.gaps import Gaps
    from cingulum.mind.drives.drives import Drives
    from cingulum.mind.goals.goals import Goals
    from cingulum.mind.insight.meeting import Insight
    from cingulum.mind.intentions.subject import Intentions
    from cingulum.mind.mood.feelings import Mood
    from cingulum.mind.perception.seeing import Seen
    from cingulum.mind.routines.subject import Routines
    from cingulum.mind.skills.skills import Skills
    from cingulum.mind.user_model.user import User
    from cingulum.mind.world_model import World
    from cingulum.sources.subject import Sources


class Subjects:
    def _reach(self) -> Reach:
        """With any edits to the files taken in."""
        raise NotImplementedError

    @property
    def user(self) -> "User":
        from cingulum.mind.user_model.user import User

        return self._reach().part(User)

    @property
    def gaps(self) -> "Gaps":
        from cingulum.mind.curiosity.gaps import Gaps

        return self._reach().part(Gaps)

    @property
    def goals(self) -> "Goals":
        from cingulum.mind.goals.goals import Goals

        return self._reach().part(Goals)

    @property
    def drives(self) -> "Drives":
        from cingulum.mind.drives.drives import Drives

        return self._reach().part(Drives)

    def mood(self) -> "Mood":
        """How goals and sessions have been going, with the tones of the latest message and reply."""
        from cingulum.mind.mood.feelings import Feelings

        return self._reach().part(Feelings).mood()

    @property
    def intentions(self) -> "Intentions":
        from cingulum.mind.intentions.subject import Intentions

        return self._reach().part(Intentions)

    @property
    def world(self) -> "World":
        from cingulum.mind.world_model import World

        return self._reach().part(World)

    @property
    def routines(self) -> "Routines":
        from cingulum.mind.routines.subject import Routines

        return self._reach().part(Routines)

    def see(
        self,
        image: str | PathLike[str] | bytes,
        *,
        name: str | None = None,
        scope: str | None = None,
        use_model: bool = True,
    ) -> "Seen":
        """Keep an image's text and layout as memories, under its `name`. A language model, if set up, describes it."""
        from cingulum.mind.perception.seeing import Seeing

        return self._reach().part(Seeing).see(image, name, scope, use_model)

    def ideas(
        self,
        topic: str,
        limit: int = 6,
        *,
        constraints: Sequence[str] = (),
        scope: str | None = None,
        use_model: bool = True,
    ) -> "Ideas":
        """Ideas from pairs of distant memories, less those seen to break a constraint, rule, scar or dislike."""
        from cingulum.mind.creativity.ideas import Brainstorm

        return self._reach().part(Brainstorm).ideas(topic, limit, constraints, scope, use_model)

    @property
    def skills(self) -> "Skills":
        from cingulum.mind.skills.skills import Skills

        return self._reach().part(Skills)

    @property
    def sources(self) -> "Sources":
        from cingulum.sources.subject import Sources

        return self._reach().part(Sources)

    def analogies(self, problem: str, limit: int = 3, *, scope: str | None = None) -> "Analogies":
        """Past problems of the same shape in other domains, with their solutions."""
        from cingulum.mind.analogy.analogies import find

        return find(self._reach(), problem, limit, scope)

    def insight(self, problem: str, limit: int = 3, *, scope: str | None = None) -> "Insight":
        """The memories and words where the cues of a problem meet, with the path from each."""
        from cingulum.mind.insight.meeting import seek

        return seek(self._reach(), problem, limit, scope)
