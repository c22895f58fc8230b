"""The goals faculty: a durable stack of what is being worked towards."""

from cingulum.mind.goals.faculty import GoalsFaculty

FACULTY = GoalsFaculty
