"""Removes secrets, card numbers and identity numbers from text before it is stored."""

from cingulum.intake.redaction.redactor import Redacted, redact

__all__ = ["Redacted", "redact"]
