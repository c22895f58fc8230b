"""Repeated misses become gaps, which are searched for, asked about once, and closed when the fact arrives."""

from cingulum.mind.curiosity.faculty import CuriosityFaculty

FACULTY = CuriosityFaculty
