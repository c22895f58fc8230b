"""Ideas from distant memories. Unasked, it offers a few such memories to a message that asks for ideas."""

from collections.abc import Iterator

from cingulum.attention.protocol import Attending, Moment
from cingulum.cognition.cues.text import compiled, either, ends, find, plain, prose
from cingulum.cognition.faculty import Bid

NAME = "creativity"
CANDIDATES, MOST_OFFERED = 20, 3

_HINT = r"(?i)idea|storm|spitball|come up|think (?:up|of|out)|creativ|inspir|ways|suggestions|dream up|possibilities"
_SOME = r"(?:any|some|more|other|new|fresh|a few|a couple of|several|\d+|three|four|five|ten)"
_ASKS = either(
    r"brainstorm(?!ed)\w*|spitball\w*|(?:come up with|think up|dream up|think of) " + _SOME,
    rf"(?:{_SOME}|need|want|give me|looking for|out of|got|list|suggest|generate)(?: \w+){{0,3}} ideas"
    r"(?! (?:why|what|where))",
    rf"^(?:\w+ )?ideas (?:for|on|about|to)|{_SOME}(?: \w+)? (?:suggestions|possibilities|ways) (?:for|to|of|we|i)",
    r"(?:get|be) creative|(?:creative|novel|unusual) ways|(?:need|want|for|some) inspiration|think outside the box",
)


def topic_of(message: str) -> str | None:
    """What a message wants ideas on, without the words that ask."""
    if not compiled(_HINT).search(message):
        return None
    parts = [plain(each) for each in ends(prose(message))]
    if not any(find(_ASKS, each) for each in parts):
        return None
    return compiled(r"\b(?:ideas|brainstorm\w*|suggestions|inspiration|give me|come up with)\b").sub(
        "", " ".join(parts)
    )


class CreativityFaculty(Attending):
    name = NAME

    def offer(self, moment: Moment) -> Iterator[Bid]:
        if moment.found is None or not (topic := (topic_of(moment.message) or "").strip()):
            return
        from cingulum.mind.creativity import material, wording
        from cingulum.turn import leads

        stuff = material.gather(self.reach, topic, moment.scope, CANDIDATES)
        # The nearest are offered as leads anyway.
        near = leads.bearing_on(moment.found.hits, leads.BEARS_ON)[: self.reach.desk.settings.perceive.memories]
        taken = {hit.id for hit in near}
        distant = [stuff.hits[at] for at in stuff.order if stuff.hits[at].id not in taken]
        for hit in [each for each in distant if leads.key_of(each) not in moment.said][:MOST_OFFERED]:
            yield Bid(leads.key_of(hit), wording.cited(hit), hope=0.45, heading=wording.HEADING, hit=hit)


FACULTY = CreativityFaculty
