"""The analogy faculty."""

from cingulum.attention.protocol import Attending


class AnalogyFaculty(Attending):
    name = "analogy"


FACULTY = AnalogyFaculty
