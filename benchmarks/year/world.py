"""A made-up team's year: what gets written down, what gets asked, and what would really help. It knows no brain."""

import random
from dataclasses import dataclass, field
from itertools import product

DAYS = 365
SERVICES = ("billing", "search", "checkout", "mailer", "reports", "gateway", "uploads", "calendar", "ledger", "chat")
PEOPLE = ("Ana", "Bo", "Chen", "Dara", "Emil", "Fay", "Gus", "Hana", "Ivo", "Jun")
NOTES_A_DAY, QUESTIONS_A_DAY = 2, 6
# For this share of the topics, a new answer takes over in mid-year, in words that do not say so.
DRIFTING = 0.35
DRIFT_DAYS = (120, 240)


@dataclass(frozen=True)
class Aspect:
    """Each text takes a service as {s}. The chatter is on the subject, and answers nothing."""

    questions: tuple[str, ...]
    answers: tuple[str, str]
    chatter: tuple[str, ...]
    status: str


ASPECTS = (
    Aspect(
        ("How does {s} get deployed?", "What do I need to know to release {s}?"),
        (
            "A {s} release goes out when its version tag is pushed",
            "Shipping {s} takes an approval in the rollout console",
        ),
        (
            "{p} has slides on how {s} gets deployed",
            "{p} finds the {s} release notes too long",
            "A diagram of the {s} deploy hangs by the desk of {p}",
        ),
        "The {s} deploy for {p} is blocked",
    ),
    Aspect(
        ("Why are the {s} tests flaky?", "What makes the tests of {s} pass reliably?"),
        ("The {s} tests are flaky unless the clock is frozen", "Parallel {s} tests collide on a shared fixture"),
        (
            "{p} keeps a tally of flaky {s} tests",
            "{p} wants nicer names for the {s} tests",
            "The {s} tests amuse {p} with their sample names",
        ),
        "The {s} tests on the branch of {p} are failing",
    ),
    Aspect(
        ("Where are the logs of {s}?", "How can I see what {s} logged?"),
        ("The {s} logs land in the cold storage bucket", "The tracing dashboard has a tab with all that {s} logs"),
        (
            "{p} thinks the {s} logs are noisy",
            "{p} reads the {s} logs in a dark theme",
            "A typo in the {s} logs annoys {p}",
        ),
        "The {s} log viewer of {p} is down",
    ),
    Aspect(
        ("Why is {s} slow?", "What limits the speed of {s}?"),
        ("A missing index makes {s} slow for large accounts", "Lock contention in the cache caps the speed of {s}"),
        (
            "{p} jokes that {s} is slow on Mondays",
            "{p} has a draft talk about the speed of {s}",
            "{p} owns a chart of how slow {s} feels",
        ),
        "The {s} sandbox of {p} is degraded and slow",
    ),
    Aspect(
        ("How do I run {s} locally?", "What does {s} need on a laptop?"),
        ("Running {s} locally needs the seed script first", "The dev container brings up {s} on a laptop"),
        (
            "{p} likes to run {s} locally on the train",
            "{p} has a {s} sticker on the laptop",
            "The fan of {p} gets loud with {s} running locally",
        ),
        "The local {s} setup of {p} is broken",
    ),
)
# Told in the first week, and asked about only on the last day.
IMPORTANT = (
    (
        "I was terrified when the {s} database was wiped, and the nightly snapshot saved us",
        "Has the {s} database been lost before?",
    ),
    ("I was furious when a leaked {s} certificate locked every customer out", "Any trouble with a {s} certificate?"),
)
IMPORTANT_CHATTER = (
    "{p} has a checklist for a lost {s} database",
    "{p} has a calendar entry about the {s} certificate",
)


@dataclass
class Day:
    """`notes` are titles with their kinds, and `asked` are questions with the title that answers each."""

    notes: list[tuple[str, str]] = field(default_factory=list)
    asked: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Year:
    days: list[Day]
    # The day on which each later answer took over.
    drifts: dict[str, int]
    important: list[tuple[str, str]]


def year(seed: int) -> Year:
    chance, days = random.Random(seed), [Day() for _ in range(DAYS)]
    topics = chance.sample(list(product(SERVICES, ASPECTS)), len(SERVICES) * len(ASPECTS))
    popularity = [1 / (rank + 3) for rank in range(len(topics))]
    answers, drifts = {}, {}
    for service, aspect in topics:
        first, later = (each.format(s=service) for each in chance.sample(aspect.answers, 2))
        answers[service, aspect] = {chance.randrange(14): first}
        if chance.random() < DRIFTING:
            drifts[later] = chance.randrange(*DRIFT_DAYS)
            answers[service, aspect][drifts[later]] = later
        for number, title in answers[service, aspect].items():
            days[number].notes.append((title, "fact"))
    important = [
        (told.format(s=service), asked.format(s=service)) for (told, asked), service in product(IMPORTANT, SERVICES)
    ]
    for title, _ in important:
        days[chance.randrange(7)].notes.append((title, "event"))
    for text, service, _ in product(IMPORTANT_CHATTER, SERVICES, range(2)):
        days[chance.randrange(DAYS)].notes.append((text.format(s=service, p=chance.choice(PEOPLE)), "fact"))
    for number, day in enumerate(days):
        for service, aspect in chance.choices(topics, popularity, k=NOTES_A_DAY):
            text, kind = (aspect.status, "status") if chance.random() < 0.3 else (chance.choice(aspect.chatter), "fact")
            day.notes.append((text.format(s=service, p=chance.choice(PEOPLE)), kind))
        for service, aspect in chance.choices(topics, popularity, k=QUESTIONS_A_DAY):
            if known := [title for since, title in answers[service, aspect].items() if since <= number]:
                day.asked.append((chance.choice(aspect.questions).format(s=service), known[-1]))
    return Year(days, drifts, important)
