"""The replay faculty."""

from cingulum.attention.protocol import Attending


class ReplayFaculty(Attending):
    name = "replay"


FACULTY = ReplayFaculty
