"""The insight faculty."""

from cingulum.attention.protocol import Attending


class InsightFaculty(Attending):
    name = "insight"


FACULTY = InsightFaculty
