"""Read public evaluation sets, in their publishers' formats, as histories with questions."""

import gzip
import json
import lzma
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from cingulum.records import Turn


@dataclass
class Question:
    text: str
    evidence: set[str]
    category: str
    now: datetime | None = None
    answer: str = ""


@dataclass
class History:
    """What goes into one brain. Each turn and memory has a tag, which evidence refers to and the brain never sees."""

    name: str
    questions: list[Question]
    sessions: list[list[tuple[str, Turn]]] = field(default_factory=list)
    memories: list[tuple[str, dict]] = field(default_factory=list)


def _load(path: Path):
    opener = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    with opener(path, "rb") as file:
        return json.load(file)


def _time(text: str, layout: str) -> datetime:
    return datetime.strptime(text, layout).replace(tzinfo=UTC)


def locomo(path: Path) -> Iterator[History]:
    for sample in _load(path):
        talk = sample["conversation"]
        sessions = []
        for name in (name for name in talk if re.fullmatch(r"session_\d+", name)):
            at = _time(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            sessions.append(
                [
                    (
                        turn["dia_id"],
                        Turn(turn["speaker"], f"{turn['text']} {turn.get('blip_caption', '')}".strip(), at),
                    )
                    for turn in talk[name]
                ]
            )
        now = max(session[0][1].at for session in sessions)
        questions = []
        for asked in sample["qa"]:
            ids = re.findall(r"D:?(\d+):(\d+)", " ".join(asked["evidence"]))
            if ids and asked["category"] < 5:
                evidence = {f"D{int(session)}:{int(turn)}" for session, turn in ids}
                category, answer = str(asked["category"]), str(asked["answer"])
                questions.append(Question(asked["question"], evidence, category, now, answer))
        yield History(sample["sample_id"], questions, sessions)


def longmemeval(path: Path) -> Iterator[History]:
    """A turn's tag is its session, since the evidence is whole sessions."""
    layout = "%Y/%m/%d (%a) %H:%M"
    for sample in _load(path):
        if sample["question_id"].endswith("_abs"):
            continue
        parts = zip(sample["haystack_session_ids"], sample["haystack_dates"], sample["haystack_sessions"], strict=True)
        sessions = [
            [
                (tag, Turn(turn["role"], turn["content"], _time(date, layout)))
                for turn in turns
                if turn["content"].strip()
            ]
            for tag, date, turns in parts
        ]
        now = _time(sample["question_date"], layout)
        question = Question(sample["question"], set(sample["answer_session_ids"]), sample["question_type"], now)
        yield History(sample["question_id"], [question], [session for session in sessions if session])


def _flatten(ids) -> list:
    if isinstance(ids, dict):
        ids = list(ids.values())
    return [leaf for each in ids for leaf in _flatten(each)] if isinstance(ids, list) else [ids]


def _beam_files(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*.json")}
    with tarfile.open(path) as archive:
        return {each.name.removeprefix("./"): archive.extractfile(each).read() for each in archive if each.isfile()}


def beam(path: Path) -> Iterator[History]:
    files = _beam_files(path)
    for chat in sorted(name.removesuffix("/chat.json") for name in files if name.endswith("/chat.json")):
        sessions, at = [], None
        for batch in json.loads(files[f"{chat}/chat.json"]):
            sessions.append([])
            for turn in (turn for exchange in batch["turns"] for turn in exchange):
                if anchor := turn.get("time_anchor") or batch.get("time_anchor"):
                    at = _time(anchor, "%B-%d-%Y")
                text = re.sub(r"\s*->->\s*\S*\s*$|\s*->->\s*[\w/]+,\s*[\w/]+", "", turn["content"])
                sessions[-1].append((str(turn["id"]), Turn(turn["role"], text, at)))
        asked = next(data for name, data in files.items() if name.startswith(f"{chat}/") and "probing" in name)
        questions = [
            Question(each["question"], {str(tag) for tag in _flatten(each["source_chat_ids"])}, category, at)
            for category, group in json.loads(asked).items()
            for each in group
            if _flatten(each.get("source_chat_ids") or [])
        ]
        yield History(chat, questions, sessions)


def musique(path: Path) -> Iterator[History]:
    """One brain, with every question's paragraphs pooled as memories."""
    tags: dict[tuple[str, str], str] = {}
    questions = []
    for sample in _load(path):
        evidence = set()
        for paragraph in sample["paragraphs"]:
            tag = tags.setdefault((paragraph["title"], paragraph["paragraph_text"]), str(len(tags)))
            if paragraph["is_supporting"]:
                evidence.add(tag)
        questions.append(Question(sample["question"], evidence, sample["id"][:4]))
    yield History(
        "pool", questions, memories=[(tag, {"title": title, "body": body}) for (title, body), tag in tags.items()]
    )


def everyday() -> Iterator[History]:
    """The project's own small set, which mixes memories and conversations as a real brain does."""
    for path in sorted(Path(__file__).with_name("everyday").glob("*.json")):
        sample = _load(path)
        now = datetime.fromisoformat(sample["now"])
        questions = [
            Question(each["text"], set(each["evidence"]), each["category"], now) for each in sample["questions"]
        ]
        sessions = [
            [
                (turn["tag"], Turn(turn["speaker"], turn["text"], datetime.fromisoformat(each["at"])))
                for turn in each["turns"]
            ]
            for each in sample["sessions"]
        ]
        memories = [(each.pop("tag"), each | {"at": datetime.fromisoformat(each["at"])}) for each in sample["memories"]]
        yield History(path.stem, questions, sessions, memories)


READERS = {"locomo": locomo, "beam": beam, "longmemeval": longmemeval, "musique": musique}
SETS = [*READERS, "everyday"]


def read(name: str, data: Path) -> Iterator[History]:
    """`data/<name>/` holds the publisher's file, compressed or not; for BEAM, an archive or a folder of chats."""
    if name == "everyday":
        return everyday()
    files = sorted(path for path in (data / name).iterdir() if re.search(r"\.(json|tar)", path.name))
    return READERS[name](files[0] if files else data / name)
