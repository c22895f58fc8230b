"""The mood faculty."""

from cingulum.attention.protocol import Attending


class MoodFaculty(Attending):
    name = "affect"


FACULTY = MoodFaculty
