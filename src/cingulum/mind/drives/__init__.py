"""The drives faculty."""

from cingulum.attention.protocol import Attending


class DrivesFaculty(Attending):
    name = "drives"


FACULTY = DrivesFaculty
