"""The intentions faculty."""

from cingulum.attention.protocol import Attending


class IntentionsFaculty(Attending):
    name = "intentions"


FACULTY = IntentionsFaculty
