"""The goals faculty."""

from cingulum.attention.protocol import Attending


class GoalsFaculty(Attending):
    name = "goals"


FACULTY = GoalsFaculty
