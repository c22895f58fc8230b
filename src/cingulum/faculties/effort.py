"""Size each turn: nothing for small talk, and a thorough recall only where the fast one is in doubt."""

from cingulum.cognition.cues import Cues
from cingulum.cognition.faculty import Faculty, Judgement

LOW_CONFIDENCE = 0.3
# In log-odds. With a longer lead than this over the tenth, a second opinion seldom changes what is listed.
SHORT_LEAD = 3.7


class Effort(Faculty):
    name = "effort"

    def skips(self, cues: Cues) -> bool:
        return cues.trivial

    def escalates(self, judgement: Judgement, lead: float) -> bool:
        return judgement.confidence < LOW_CONFIDENCE or lead < SHORT_LEAD
