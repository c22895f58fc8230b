"""What the extractor's tests share."""

from cingulum import Turn


def proposing(*memories, links=()):
    """A model's answer. Each memory is its text, or (text, kind), and cites the first message."""
    pairs = [(each, "fact") if isinstance(each, str) else each for each in memories]
    return {
        "memories": [{"turns": [1], "text": text, "kind": kind} for text, kind in pairs],
        "links": [dict(zip(("source", "type", "target"), each, strict=True)) for each in links],
    }


def talk(brain, session, *texts, **options):
    """The user and the assistant take turns."""
    turns = [Turn(("user", "assistant")[number % 2], text) for number, text in enumerate(texts)]
    return brain.record(session, turns, **options)


def read(brain, session="talk"):
    brain.extraction.request(session)
    return brain.extraction.run()


def titles(report):
    return [each.title for each in report.saved]
