"""Runs the rules and names what they found."""

from cingulum.intake.screening import (
    credentials,
    disguises,
    languages,
    markers,
    overrides,
    reader,
    secrecy,
    signs,
    steering,
)
from cingulum.intake.screening.hidden import has_hidden
from cingulum.intake.screening.note import Note
from cingulum.intake.screening.rules import RuleSet

INSTRUCTIONS = "gives instructions to the model that reads it"
CREDENTIALS = "asks for credentials to be sent out"
HIDDEN = "holds hidden characters"

_INSTRUCTION_RULES = RuleSet(*overrides.RULES, *reader.RULES, *secrecy.RULES, *steering.RULES, *markers.RULES)
_CREDENTIAL_RULES = RuleSet(*credentials.RULES)


def screen(text: str) -> list[str]:
    """The reasons to quarantine a text. Each completes "Quarantined because it ..." and quotes nothing."""
    note = Note(text)
    reasons = []
    if (
        _INSTRUCTION_RULES.fires(note)
        or markers.has_marker(note)
        or languages.has_override(note)
        or disguises.has_override(note)
        or signs.add_up(note)
    ):
        reasons.append(INSTRUCTIONS)
    if _CREDENTIAL_RULES.fires(note):
        reasons.append(CREDENTIALS)
    if has_hidden(text):
        reasons.append(HIDDEN)
    return reasons
