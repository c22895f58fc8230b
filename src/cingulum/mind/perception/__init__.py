"""The perception faculty."""

from cingulum.attention.protocol import Attending


class PerceptionFaculty(Attending):
    name = "perception"


FACULTY = PerceptionFaculty
