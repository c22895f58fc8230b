"""The skills faculty."""

from cingulum.attention.protocol import Attending


class SkillsFaculty(Attending):
    name = "skills"


FACULTY = SkillsFaculty
