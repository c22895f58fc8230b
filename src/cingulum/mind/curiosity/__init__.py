"""The curiosity faculty."""

from cingulum.attention.protocol import Attending


class CuriosityFaculty(Attending):
    name = "curiosity"


FACULTY = CuriosityFaculty
