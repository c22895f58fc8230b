"""A conversation, a page at a time."""

from cingulum.display import text
from cingulum.records import Memory, StoredTurn, Transcript

# About 4,000 tokens, well under the point at which clients warn.
PAGE_CHARACTERS = 16_000
PAGE_TURNS = 40


def page(transcript: Transcript, wanted: Memory | StoredTurn | None, skip: int, characters: int) -> str:
    """As many turns as fit. A turn that is longer than a page is read in parts."""
    parts, room = [text.session_line(transcript.session)], characters
    more = "" if transcript.next is None else f"start={transcript.next}"
    for turn in transcript.turns:
        shown = text.turn(turn, marked=turn == wanted)[skip:]
        if isinstance(wanted, StoredTurn) and turn.position < wanted.position and len(shown) > characters // 8:
            shown = shown[: characters // 8] + " …"
        if len(shown) > room:
            whole = len(parts) > 1 and turn != wanted
            parts += [] if whole else [shown[:room]]
            # The next page has no mark on it, so the mark is not counted.
            taken = max(0, skip + room - (len(text.turn(turn, marked=turn == wanted)) - len(text.turn(turn))))
            more = f"start={turn.position}" + ("" if whole else f", skip={taken}")
            break
        parts.append(shown)
        room, skip = room - len(shown), 0
    return "\n".join([*parts, f"More: read again with {more}."] if more else parts)
