"""The user_model faculty."""

from cingulum.attention.protocol import Attending


class UserModelFaculty(Attending):
    name = "user_model"


FACULTY = UserModelFaculty
