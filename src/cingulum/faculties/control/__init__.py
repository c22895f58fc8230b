"""Notice an action or a reply that goes against a rule, a decision or a scar. Rules only, and English only.

Every command imports this module, so those with word lists and patterns are imported on first use.
"""

from collections.abc import Sequence

from cingulum.cognition.faculty import Faculty
from cingulum.records import Hit

__all__ = ["Control", "cue"]

# Enough to recognise the command or the sentence in a warning.
MOST_QUOTED = 200


def cue(action: str) -> str:
    """The action as plain words, to search memories with."""
    from cingulum.faculties.control.actions import in_words

    return in_words(action)


class Control(Faculty):
    name = "control"

    def conflicts(self, text: str, is_action: bool, memories: Sequence[Hit]) -> list[tuple[Hit, str]]:
        """The memories that the text goes against, each with the offending command, line or sentence."""
        from cingulum.faculties.control.actions import deeds_of_action
        from cingulum.faculties.control.bans import bans_in
        from cingulum.faculties.control.matching import offence
        from cingulum.faculties.control.replies import deeds_of_reply

        banning = [(hit, bans) for hit in memories if not hit.outdated and (bans := bans_in(hit.text, hit.kind))]
        if not banning:
            return []
        deeds = deeds_of_action(text) if is_action else deeds_of_reply(text)
        found = [(hit, offence(bans, deeds, hit.likeness)) for hit, bans in banning]
        return [(hit, quote[:MOST_QUOTED]) for hit, quote in found if quote]
