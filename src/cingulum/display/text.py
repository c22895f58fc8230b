"""One line of labels, then the content: output is little more than what was stored."""

import re
from collections.abc import Sequence
from datetime import datetime

from cingulum.records import (
    EXPIRED,
    MERGED,
    SHORT_ID_CHARACTERS,
    Brief,
    Episode,
    Found,
    Hit,
    Link,
    Memory,
    Saved,
    Session,
    StoredTurn,
    Version,
)
from cingulum.reports import Profile, Status

# Escape codes and direction overrides in stored text could redraw a terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

NOTHING_SOLID = "Nothing solid was found."
# A list of poor matches only misleads, so few are shown.
CLOSEST = 3
TURN_CHARACTERS = 1500


def harmless(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def short(id: str) -> str:
    return id[:SHORT_ID_CHARACTERS]


def day(at: datetime) -> str:
    return at.astimezone().date().isoformat()


def minute(at: datetime) -> str:
    return f"{day(at)} {at.astimezone():%H:%M}"


def plural(number: int, noun: str) -> str:
    return (
        f"{number:,} {noun if number == 1 else re.sub('(?<!a)y$', 'ie', noun) + ('es' if noun.endswith('s') else 's')}"
    )


def span(seconds: float) -> str:
    units = (("day", 86_400), ("hour", 3600), ("minute", 60))
    return next((plural(int(seconds // size), unit) for unit, size in units if seconds >= size), "a moment")


def time_of_message(now: datetime, waited: float) -> str:
    local = now.astimezone()
    since = f", {span(waited)} after the user's last message" if waited >= 60 else ""
    return f"It is {local:%A} {minute(now)} {local:%Z}{since}."


def scope_name(scope: str) -> str:
    return scope or "global"


def _indented(text: str) -> str:
    """Stored lines never start at the margin, so they cannot pass for a hit of their own."""
    return "\n  ".join(line for line in text.splitlines() if line.strip())


def hit(found: Hit, *, scope: bool = False, explain: bool = False) -> str:
    labels = [found.label, day(found.at)]
    if found.kind == "scar":
        labels.append("warning")
    if found.owner:
        labels.append(f"from {found.owner}")
    if scope:
        labels.append(f"in {scope_name(found.scope)}")
    if found.outdated:
        labels.append("outdated")
    if found.newer:
        labels.append(f"newer: {short(found.newer)}")
    speaker = f"{found.speaker}: " if found.speaker else ""
    line = f"{short(found.id)} [{', '.join(labels)}] {_indented(speaker + found.excerpt)}"
    if explain:
        shares = sorted(found.why.items(), key=lambda share: -abs(share[1]))
        line += f"\n  score {found.score:.2f}: " + ", ".join(f"{name} {value:+.2f}" for name, value in shares)
    return line


def hits(found: Found, *, scope: bool = False, explain: bool = False) -> str:
    listed = found.hits[:CLOSEST] if found.verdict == "abstain" and not explain else found.hits
    lines = [hit(each, scope=scope, explain=explain) for each in listed]
    if explain and found.confidence is not None:
        lines.append(f"verdict {found.verdict}, confidence {found.confidence:.2f}")
    return "\n".join([*_doubts(found), *lines])


def _doubts(found: Found) -> list[str]:
    if not found.hits:
        return [NOTHING_SOLID]
    return {"abstain": [f"{NOTHING_SOLID} The closest:"], "seek": ["These match only loosely:"]}.get(found.verdict, [])


def brief(packed: Brief) -> str:
    return packed.text or (NOTHING_SOLID if packed.found.verdict == "abstain" else "No memory fits.")


def episode(opened: Episode) -> str:
    if opened.transcript is None or opened.found.verdict == "abstain":
        return hits(opened.found)
    best = opened.found.hits[0]
    turns = [turn(each, marked=each.id == best.id) for each in opened.transcript.turns]
    turns = [each if len(each) <= TURN_CHARACTERS else f"{each[:TURN_CHARACTERS]} …" for each in turns]
    others = {each.session: each for each in reversed(opened.found.hits) if each.session != best.session}
    also = [hit(each) for each in opened.found.hits if each in others.values()][: CLOSEST - 1]
    heading = [*_doubts(opened.found), session_line(opened.transcript.session)]
    return "\n".join([*heading, *turns, *(["Other conversations:", *also] if also else [])])


def saved(result: Saved, *, settle: str = "remember it again with --replaces and that id") -> str:
    """`settle` says how this door replaces a memory."""
    line = {
        "stored": "Stored {id} in {scope}.",
        "duplicate": "Already known as {id}: {title}",
        "replaced": "Stored {id} in {scope}; it replaces {old}, now outdated.",
        "quarantined": "Stored {id} in quarantine, because it {reason}. It waits for a person's review.",
    }[result.outcome].format(
        id=short(result.id),
        scope=f"the scope {result.scope}" if result.scope else "the global scope",
        old=", ".join(map(short, result.replaced)),
        reason=result.reason,
        title=result.title,
    )
    lines = [f"{line} Redacted: {', '.join(sorted(set(result.redacted)))}." if result.redacted else line]
    if result.conflicts:
        disputed = ", ".join(map(short, result.conflicts))
        lines.append(f"It disputes the verified {disputed}. Both stand until a person settles it in `cingulum review`.")
    if result.similar:
        lines += [f"If it replaces one of these, {settle}:", *(f"  {memory_line(each)}" for each in result.similar)]
    return "\n".join([*lines, *result.advice])


def memory_line(item: Memory, *, scope: bool = False) -> str:
    labels = [item.kind, "core" if item.pinned else item.standing, day(item.at)]
    labels += [] if item.state == "current" else [item.state]
    labels += [f"in {scope_name(item.scope)}"] if scope else []
    return f"{short(item.id)} [{', '.join(labels)}] {item.title}"


def _state(item: Memory) -> str:
    if item.replaced_by:
        return f"{item.state}, {'merged into' if item.reason == MERGED else 'replaced by'} {short(item.replaced_by)}"
    return f"{item.state}, {EXPIRED}" if item.reason == EXPIRED else item.state


def _link(link: Link, own: str) -> str:
    relation = "may replace" if link.type == "replaces" else link.type.replace("_", " ")
    source, target = ("this" if end == own else short(end) for end in (link.source, link.target))
    return f"  {source} {relation} {target} ({link.weight:.2f}, by {link.made_by})"


def memory(profile: Profile, history: Sequence[Version]) -> str:
    item = profile.memory
    true = f"since {minute(item.at)}" if item.until is None else f"{minute(item.at)} to {minute(item.until)}"
    why = f" (it {item.reason})" if item.reason not in ("", MERGED, EXPIRED) else ""
    fading = "does not fade" if profile.stability is None else f"stable for {profile.stability:.0f} days"
    lines = [
        item.text,
        "",
        f"id       {item.id}",
        f"kind     {item.kind}, about {item.about}, in {scope_name(item.scope)}{', core' * item.pinned}",
        f"trust    {item.standing}{why}, origin {item.origin}, confidence {profile.confidence:.2f}",
        *([f"from     {item.session}"] if item.session else []),
        f"state    {_state(item)}",
        f"true     {true}",
        f"strength {profile.strength:.2f}, {fading}; helped {profile.helped}, ignored {profile.ignored}",
        *([f"sources  {' '.join(map(short, item.sources))}"] if item.sources else []),
        *(["links", *(_link(link, item.id) for link in profile.links)] if profile.links else []),
        "history",
    ]
    for version in history:
        wording = "" if version.memory.text == item.text else f": {version.memory.title}"
        done = f"{version.action} by {version.actor} ({short(version.operation)})"
        lines.append(f"  {minute(version.at)} {done}, {version.memory.state}{wording}")
    return "\n".join(lines)


def session_line(item: Session) -> str:
    about = f"{day(item.started_at)}, {plural(item.turns, 'turn')}, in {scope_name(item.scope)}"
    return f"{item.id} [{about}] {' '.join(item.title.split())}".rstrip()


def turn(item: StoredTurn, *, marked: bool = False) -> str:
    parts = [f"(thinking) {item.thinking}"] if item.thinking else []
    parts += [item.text] if item.text else []
    parts += [f"(calls {call.name}) {call.input}" for call in item.tool_calls]
    parts += [f"({'result' if result.ok else 'failed'}) {result.output}" for result in item.tool_results]
    stale = f", outdated, newer: {short(item.newer)}" if item.newer else ""
    heading = f"{'> ' if marked else ''}{short(item.id)} [{minute(item.at)}{stale}] {item.speaker}:"
    return "\n  ".join([heading, *"\n".join(parts).splitlines()])


def status(state: Status) -> str:
    scopes = ", ".join(f"{scope_name(scope)} ({count:,})" for scope, count in state.scopes.items())
    waiting = f", {plural(state.awaiting_vectors, 'item')} to embed" if state.awaiting_vectors else ""
    held = f", {state.quarantined:,} in quarantine (`cingulum review`)" if state.quarantined else ""
    lines = [
        f"brain     {state.path} (format {state.format})",
        f"scope     {scope_name(state.scope)}",
        f"memories  {state.memories:,} current, {state.outdated:,} outdated, {state.forgotten:,} forgotten{held}",
        f"shelf     {plural(state.turns, 'turn')} in {plural(state.sessions, 'session')}",
        f"scopes    {scopes or 'none yet'}",
        f"embedder  {state.embedder or 'off'}{waiting}",
    ]
    return "\n".join([*lines, *state.degraded, *state.hints])
