"""The creativity faculty."""

from cingulum.attention.protocol import Attending


class CreativityFaculty(Attending):
    name = "creativity"


FACULTY = CreativityFaculty
