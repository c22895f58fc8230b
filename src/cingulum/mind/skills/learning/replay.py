"""Before a skill is ever offered: would it have got in the way, had it been offered in past sessions?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, pairwise
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.faculty import Bid
from cingulum.display.text import short
from cingulum.index.sight import Sight
from cingulum.intake.capture import Capture
from cingulum.mind.skills import matching, wording
from cingulum.mind.skills.learning.spotting import commands_of
from cingulum.mind.skills.learning.traces import Sitting
from cingulum.mind.skills.records import Skill
from cingulum.store import shelf
from cingulum.turn import leads, packing, usefulness
from cingulum.turn.practice.commands import head

SESSIONS, TURNS, MESSAGES, MESSAGE_CHARACTERS = 30, 200, 150, 1000
# Any description fits the odd message by chance.
FEWEST_STRAYS, STRAY_SHARE = 3, 0.05


class Message(NamedTuple):
    """With no `reply`, only the trace has it."""

    session: str
    text: str
    reply: str = ""
    at: datetime | None = None


class Replayed(NamedTuple):
    messages: int
    objection: str = ""


def past_messages(reach: Reach, scope: str, sittings: Sequence[Sitting]) -> list[Message]:
    shelved = list(islice(_shelved(reach, scope), MESSAGES))
    held = {each.session for each in shelved}
    traced = [Message(each.session, text) for each in sittings[::-1] if each.session not in held for text in each.asked]
    return [each for each in dict.fromkeys([*shelved, *traced]) if each.text][:MESSAGES]


def _shelved(reach: Reach, scope: str) -> Iterator[Message]:
    store, capture = reach.desk.store.seen_from(scope or scopes.EVERY), Capture(reach.desk)
    for session in shelf.newest(store, SESSIONS):
        turns = [each for each in shelf.last(store, session.id, TURNS) if each.text]
        asked = [at for at, each in enumerate(turns) if each.speaker == "user"]
        for at, end in pairwise([*asked, len(turns)]) if capture.allows(session.id, session.scope) else ():
            reply = "\n".join(each.text for each in turns[at:end] if each.speaker == "assistant")
            yield Message(session.id, turns[at].text[:MESSAGE_CHARACTERS], reply, turns[at].at)


def replay(reach: Reach, skill: Skill, sittings: Sequence[Sitting], left: Callable[[], float]) -> Replayed | None:
    """None if time ran out."""
    messages, own = past_messages(reach, skill.scope, sittings), set(map(head, commands_of(skill)))
    at_work = {each.session for each in sittings if own and own <= {head(deed.command) for deed in each.deeds}}
    trial, strays = replace(skill, state="active"), 0
    for message in messages:
        if left() <= 0:
            return None
        for match in matching.matches(reach, [trial], message.text, reach.query(message.text)):
            strays += message.session not in at_work and not _names(message, skill, own)
            if lost := _displaced(reach, wording.bid(match), message, skill.scope):
                return Replayed(len(messages), f"it would have displaced the memory {short(lost)}, which helped")
    if strays >= max(FEWEST_STRAYS, STRAY_SHARE * len(messages)):
        reason = f"it would have been offered for {strays} of {len(messages)} past messages that had no use for it"
        return Replayed(len(messages), reason)
    return Replayed(len(messages))


def _names(message: Message, skill: Skill, commands: set[str]) -> bool:
    said = f"{message.text} {message.reply}".lower()
    return all(word in said for word in skill.name.split("-")) or any(each in said for each in commands)


def _displaced(reach: Reach, bid: Bid, message: Message, scope: str) -> str:
    """The id of a memory that the reply used, and that would not have fitted beside the bid."""
    desk, settings = reach.desk, reach.desk.settings.perceive
    sight = Sight(scope, "memories", as_of=int(message.at.timestamp()) + 1 if message.at else None)
    hits = leads.bearing_on(reach.search(message.text, sight, leads.CANDIDATES, "fast").hits, leads.BEARS_ON)
    bids = [leads.memory_bid(hit) for hit in hits[: settings.memories]]

    def shown(offered: list[Bid]) -> set[str]:
        salient, _ = desk.faculties.choose(offered, {})
        return {each.key for each in packing.fitted([], salient, offered, settings.budget)}

    gone = shown(bids) - shown([*bids, bid])
    lost = [each.hit for each in bids if each.hit and each.key in gone]
    texts = [hit.text for hit in lost]
    calls = usefulness.judge(message.text, message.reply, texts, desk.embedder, reach.keeper.entailer)
    # With no reply to judge by, or no embedder, what bore on the message is taken to have helped.
    helped = ("used",) if message.reply and desk.embedder else ("used", "unsure")
    return next((hit.id for hit, call in zip(lost, calls, strict=True) if call in helped), "")
