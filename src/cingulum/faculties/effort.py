"""Size each turn: nothing for small talk, and a thorough recall only where the fast one is in doubt."""

from cingulum.cognition.cues import Cues
from cingulum.cognition.faculty import Faculty, Judgement

# Below this there is seldom anything to find, and above it the order is seldom wrong.
IN_DOUBT = (0.1, 0.55)


class Effort(Faculty):
    name = "effort"

    def skips(self, cues: Cues) -> bool:
        return cues.trivial

    def escalates(self, judgement: Judgement) -> bool:
        return IN_DOUBT[0] <= judgement.confidence < IN_DOUBT[1]
