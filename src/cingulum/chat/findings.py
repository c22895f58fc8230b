"""Put what research concluded back into memory, as machine-written."""

from cingulum.brain import Brain
from cingulum.chat.citations import Cited, claims
from cingulum.records import Saved
from cingulum.research import findings


def keep(brain: Brain, question: str, cited: Cited, session: str | None) -> list[Saved]:
    """Store the few sentences that join several sources and follow from them.

    Raises ModelUnavailable, having stored nothing, if the entailment model cannot check them.
    """
    return findings.keep(brain._desk, brain._keeper, question, claims(cited), session)
