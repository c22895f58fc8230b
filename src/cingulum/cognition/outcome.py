"""How a session ended."""

from typing import Literal

from cingulum.records import SessionOutcome

Verdict = Literal["", "approved", "corrected"]
Check = Literal["", "passed", "failed"]


def classify(verdict: Verdict, check: Check, *, answered: bool, worked_round: bool) -> SessionOutcome:
    """`verdict` is the user's last word on the work, and `check` how the last check after the last change went."""
    if verdict == "approved" or (check == "passed" and answered):
        return "workaround" if worked_round else "success"
    if check == "failed" or (verdict == "corrected" and not answered):
        return "failure"
    if not answered:
        return "abandoned"
    return "workaround" if worked_round else "partial"
