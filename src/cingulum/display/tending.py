"""Words for sleep, working memory, entities and the parts of the brain."""

from collections.abc import Callable, Sequence

from cingulum.display.text import memory_line, plural, short
from cingulum.reports import Entity, Extracted, Part, Slept, Slot

LISTED = 10
SKIPPED_CHARACTERS = 120


def _some(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def slept(night: Slept, title: Callable[[str], str]) -> str:
    if night.stopped and not night.dry_run:
        return f"Stopped: {night.stopped}. --dry-run lists them, and --force goes on."
    merged = list(night.merged.items())
    replaced = [f"{title(older)} by {title(newer)}" for older, newer in night.replaced.items()]
    # What it did, what it would do, to how many, and the first few by name.
    parts = [
        ("Compared", "compare", night.compared, "new memory", []),
        ("Merged", "merge", len(merged), "paraphrase", [f"{title(a)} into {title(b)}" for a, b in merged[:LISTED]]),
        ("Had the model judge", "", night.judged, "possible change", []),
        ("Replaced", "", len(replaced), "memory", replaced[:LISTED]),
        ("Expired", "expire", len(night.expired), "status", list(map(title, night.expired[:LISTED]))),
        ("Replayed", "replay", len(night.replayed), "memory", list(map(title, night.replayed[:LISTED]))),
        ("Strengthened", "strengthen", night.links_strengthened, "link", []),
        ("Pruned", "prune", night.links_pruned, "link", []),
        ("Archived the log of", "archive the log of", len(night.logs_archived), "month", []),
        ("Deleted the log of", "delete the log of", len(night.logs_deleted), "month", []),
    ]
    lines = []
    for did, would, count, noun, named in parts:
        if count:
            more = [f"and {count - len(named):,} more"] if 0 < len(named) < count else []
            lines += [f"{f'Would {would}' if night.dry_run else did} {plural(count, noun)}.", *_some([*named, *more])]
    for faculty, done in night.faculties.items():
        lines += [f"{faculty}:", *_some(done)]
    lines = [*(lines or ["Nothing to do."]), *night.left]
    if night.stopped:
        lines.append(f"Without --force it would stop: {night.stopped}.")
    if night.operation:
        lines.append(f"`cingulum undo {short(night.operation)}` takes the night back.")
    return "\n".join(lines)


def slots(held: Sequence[Slot]) -> list[str]:
    return ["in hand", *_some([f"{'(open) ' * each.thread}{each.text}" for each in held])] if held else []


def entity(found: Entity, *, scope: bool) -> str:
    roles = f" ({', '.join(found.roles)})" if found.roles else ""
    listed = [memory_line(each, scope=scope) for each in found.memories[-LISTED:]]
    more = [f"and {len(found.memories) - LISTED:,} more"] if len(found.memories) > LISTED else []
    return "\n".join([f"{short(found.id)} {', '.join(found.names)}{roles}", *_some([*listed, *more])])


def parts(listed: Sequence[Part]) -> str:
    columns = ("ran", "fired", "mattered", "obeyed", "ignored")
    lines = [f"{'':22}{'state':>6}{'ms':>7}{''.join(f'{name:>9}' for name in columns)}"]
    for part in listed:
        counts = "".join(f"{getattr(part.tally, name):>9,}" for name in columns)
        line = (
            f"{part.sort:8}{part.name:14}{'on' if part.on else 'off':>6}{part.milliseconds:>7.2f}{counts}  {part.flag}"
        )
        lines.append(line.rstrip())
    return "\n".join([*lines, 'To do without one, put its name in config.toml: off = ["name"]'])


def extracted(report: Extracted) -> str:
    lines = []
    if report.turns or report.saved or report.skipped:
        tied = f" and {plural(report.links, 'link')}" if report.links else ""
        lines.append(f"Read {plural(report.turns, 'turn')}, and kept {plural(len(report.saved), 'memory')}{tied}.")
    for each in report.saved:
        replaced = f" (replaces {', '.join(map(short, each.replaced))})" if each.replaced else ""
        held = f"is in quarantine, because it {each.reason}"
        lines.append(f"  {short(each.id)} {held if each.outcome == 'quarantined' else each.title + replaced}")
    if report.skipped:
        lines.append(f"Skipped {plural(len(report.skipped), 'proposal')}.")
        lines += _some([f"{each.text[:SKIPPED_CHARACTERS]}: it {each.why}" for each in report.skipped[:LISTED]])
    lines = lines or ["Nothing was read." if report.failures else "Nothing is due."]
    if report.waiting:
        lines.append(f"Still in the queue: {plural(report.waiting, 'session')}.")
    if report.operation:
        lines.append(f"`cingulum undo {short(report.operation)}` takes this back.")
    return "\n".join(lines)
