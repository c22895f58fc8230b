"""A picture of the user, drawn only from their own words and from memories about them."""

from cingulum.mind.user_model.faculty import UserModelFaculty

FACULTY = UserModelFaculty
