"""Checks a reply against what the agent did. Pure rules, with no model."""

from cingulum.turn.audit.examination import examine
from cingulum.turn.audit.patterns import check_patterns
from cingulum.turn.audit.trail import effect, succeeded

__all__ = ["check_patterns", "effect", "examine", "succeeded"]
