"""The world_model faculty."""

from cingulum.attention.protocol import Attending


class WorldModelFaculty(Attending):
    name = "world_model"


FACULTY = WorldModelFaculty
