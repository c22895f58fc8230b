"""A skill as a person reads it before approving: every file of one version."""

from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.intake.screening import reveal
from cingulum.mind.skills import bundle
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.records import Skill

# Pictures and fonts have a zero byte this early. A shell refuses such a file, but runs one with a zero further on.
HEAD_BYTES = 16


class SkillFile(NamedTuple):
    """`text` has its hidden characters spelt out, and is None for a picture or a font."""

    name: str
    text: str | None
    size: int
    executable: bool


class SkillReader:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    def get(self, name: str) -> Skill:
        """In any scope."""
        self._reach.require("skills")
        return self._reach.part(Catalogue).get(name)

    def files(self, skill: Skill) -> list[SkillFile]:
        """From the snapshot of its version, so a later edit is not among them. SKILL.md comes first."""
        files = self._reach.part(Catalogue).files(skill)
        return [
            SkillFile(name, readable(file.data), len(file.data), file.executable)
            for name, file in sorted(files.items(), key=lambda each: (each[0] != bundle.MAIN, each[0]))
        ]


def readable(data: bytes) -> str | None:
    return None if 0 in data[:HEAD_BYTES] else reveal(data.decode(errors="replace"))
