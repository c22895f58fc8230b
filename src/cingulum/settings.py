"""What a person can change in a brain's config.toml, with the defaults."""

import json
import math
import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from cingulum.errors import InvalidInput
from cingulum.records import MAX_NESTING

MAX_CONFIG_BYTES = 1_000_000
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_NESTING}}}", re.MULTILINE)

Section = TypeVar("Section")

CONFIG_FILE = "config.toml"
OFF = "off"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_BACKSLASH = "write text that holds a backslash, such as a Windows path, in single quotes"
# What a line that is not TOML most likely meant. The line itself is never quoted, since it may hold a password.
_SLIPS = {
    "[“”‘’]": "use straight quotes",
    "\xa0": "replace the non-breaking space with a plain one",
    r"\\": _BACKSLASH,
    r"=\s*\d+,\d": "write a decimal with a point",
    r"=\s*(True|False|TRUE|FALSE|yes|no)\b": "write true or false, in lower case",
    "\0": "part of it is in UTF-16; save it as UTF-8",
}
# In double quotes, C:\temp holds a tab and \bword a backspace. Only a prefix or a message has a use for a new line.
_UNMEANT_ESCAPE = re.compile(r"[\b\t\f\r]|\A[A-Za-z]:\n")

STARTER_CONFIG = """\
# Settings for this brain. Every one is optional; docs/settings.md lists them all.

[embedder]
# A name on the Hugging Face hub, a folder, or "off" to search by words alone.
# model = "Xenova/all-MiniLM-L6-v2"
"""


@dataclass(frozen=True, slots=True)
class EmbedderSettings:
    model: str = "Xenova/all-MiniLM-L6-v2"
    query_prefix: str = ""
    passage_prefix: str = ""
    # The rest are for a hosted model. With 0, the width is the model's own, or 1,024 for Jina.
    dimensions: int = 0
    batch: int = 64
    # Many times a usual answer, and all that an outage costs a write or a recall.
    seconds: float = 2.0


@dataclass(frozen=True, slots=True)
class IndexSettings:
    # A folder or s3://bucket/prefix for LanceDB. With "", the index is the local one alone.
    url: str = ""
    endpoint: str = ""
    region: str = ""
    # Without keys in the environment, S3's client asks the cloud's metadata service, which must be asked for.
    instance_role: bool = False
    # How long a recall waits for one answer from LanceDB.
    seconds: float = 2.0


@dataclass(frozen=True, slots=True)
class RecordSettings:
    # A postgresql:// address, in place of the folder's brain.db. It may hold a password.
    url: str = field(default="", repr=False)
    # For each process. Four servers then fit PostgreSQL's default limit of 100.
    connections: int = 16


@dataclass(frozen=True, slots=True)
class RecallSettings:
    # Long enough to rebuild the index of a few thousand items; a larger rebuild goes on behind degraded answers.
    wait_seconds: float = 5.0
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    # Past the first few dozen, the cross-encoder seldom finds a better hit, and each costs about 5 ms of a core.
    rerank_pool: int = 40
    rerank_seconds: float = 1.0
    # A file written by benchmarks/fit.py, in place of the weights that ship.
    weights: str = ""


@dataclass(frozen=True, slots=True)
class FilesSettings:
    enabled: bool = True
    # Agents edit files too, so an edit is a person's only if the person says so.
    trust_edits: bool = False


@dataclass(frozen=True, slots=True)
class LifecycleSettings:
    # Covers a long weekend and a week's leave. With 0, a status never expires.
    status_days: float = 7.0
    working_slots: int = 7
    # Twice can be chance.
    nominate_after: int = 3


@dataclass(frozen=True, slots=True)
class SleepSettings:
    replays: int = 20
    # A night that would retire more than this share of the memories more likely has a wrong clock or a bad model.
    max_shrink: float = 0.4
    # What does not fit waits for the next night.
    seconds: float = 45.0
    entailer: str = "cross-encoder/nli-deberta-v3-xsmall"
    log_months: int = 12


@dataclass(frozen=True, slots=True)
class PerceiveSettings:
    budget: int = 400
    # For identity and core knowledge. Clients cut a hook's text at about 2,500 tokens.
    core_budget: int = 1900
    memories: int = 4
    # A model's voice drifts in a long conversation. With 0, it is never reminded.
    voice_every: int = 25


@dataclass(frozen=True, slots=True)
class AuditSettings:
    strict: bool = False
    # Regular expressions, each with an optional " => what to tell the agent".
    patterns: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class HooksSettings:
    # How long the resident process waits without a hook before it sleeps the brain and exits.
    idle_seconds: float = 1800.0


@dataclass(frozen=True, slots=True)
class ModelSettings:
    # Each is a list in order of fallback, such as ["anthropic:claude-sonnet-5-6", "ollama:qwen3"].
    chat: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    tools: bool = True
    # Some sixty extractions of ten turns each. With 0, nothing runs in the background.
    daily_tokens: int = 200_000
    retries: int = 2
    # Ten times as long for a model that thinks first, or that may be reading the prompt on a CPU.
    first_token_seconds: float = 60.0
    # Some servers hold a tool call back until it is whole.
    next_token_seconds: float = 120.0


@dataclass(frozen=True, slots=True)
class ChatSettings:
    mode: str = "auto"
    # Tokens of history. With the stable block and the reply, it must fit the model's context.
    window: int = 16_000
    recall_seconds: float = 1.2
    # The depth, in messages of the user's, past which each carries a check on voice. With 0, none does.
    voice_after: int = 12
    # Rounds of tool calls in the agent mode.
    steps: int = 8


@dataclass(frozen=True, slots=True)
class ResearchSettings:
    rounds: int = 3
    deep_rounds: int = 6
    max_rounds: int = 8
    # The candidates of the whole question. Each costs about 10 ms of a core.
    pool: int = 60
    deep_pool: int = 120
    max_pool: int = 200
    # How many of the best `max` verifies. A language model takes ten in a call.
    max_checked: int = 60
    # The most searches that one round adds.
    questions: int = 4
    hops: int = 2
    least_new: int = 1
    # Leaves room for a model on a laptop's processor. With 0, there is no deadline.
    seconds: float = 300.0


@dataclass(frozen=True, slots=True)
class ExtractSettings:
    # How many replies may go unread in a session that is going on. With 0, it is read only once it ends or is idle.
    every: int = 10
    # Longer than a pause to read a reply.
    idle_seconds: float = 300.0
    # With the instructions and the answer, this many characters of conversation fit a context of 4,096 tokens.
    window: int = 4000


@dataclass(frozen=True, slots=True)
class IntentionsSettings:
    # Local hours in which nothing is raised, unless it was set for then. With "", there are none.
    quiet: str = "22:00-07:00"


@dataclass(frozen=True, slots=True)
class ServerSettings:
    # The names by which callers reach it, besides loopback's, and the web pages that may call it.
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    # The addresses of proxies whose X-Forwarded-For is believed.
    proxies: tuple[str, ...] = ()
    # For each token, and for each address; a minute's worth may come at once. With 0, there is no limit.
    requests_a_minute: int = 6000
    failed_logins_a_minute: int = 20
    upload_megabytes: int = 256
    # Calls at work at once. Others wait their turn.
    threads: int = 16
    # How long a stop waits for the requests in flight.
    stop_seconds: float = 30.0
    # Where a new owner's record goes: "shared", or "folder" for one of their own.
    storage: str = "shared"
    # Each takes some megabytes and about sixteen descriptors.
    open_brains: int = 200
    # Live Markdown files cost a thread for each open brain, and nobody edits them on a server.
    owner_files: bool = False
    # How many organisations a recall reaches, how long it waits for them, and the cap on each one's share of hits.
    organisations: int = 4
    organisation_seconds: float = 1.0
    organisation_share: float = 0.3


@dataclass(frozen=True, slots=True)
class Settings:
    embedder: EmbedderSettings = field(default_factory=EmbedderSettings)
    record: RecordSettings = field(default_factory=RecordSettings)
    index: IndexSettings = field(default_factory=IndexSettings)
    recall: RecallSettings = field(default_factory=RecallSettings)
    files: FilesSettings = field(default_factory=FilesSettings)
    lifecycle: LifecycleSettings = field(default_factory=LifecycleSettings)
    sleep: SleepSettings = field(default_factory=SleepSettings)
    perceive: PerceiveSettings = field(default_factory=PerceiveSettings)
    audit: AuditSettings = field(default_factory=AuditSettings)
    hooks: HooksSettings = field(default_factory=HooksSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    chat: ChatSettings = field(default_factory=ChatSettings)
    research: ResearchSettings = field(default_factory=ResearchSettings)
    extract: ExtractSettings = field(default_factory=ExtractSettings)
    intentions: IntentionsSettings = field(default_factory=IntentionsSettings)
    server: ServerSettings = field(default_factory=ServerSettings)
    # Signals and faculties to do without.
    off: tuple[str, ...] = ()


def default_folder() -> Path:
    if named := os.environ.get("CINGULUM_HOME"):
        return Path(named)
    import platformdirs

    return platformdirs.user_data_path("cingulum", appauthor=False)


def default_location() -> str:
    """The default folder, or the address that CINGULUM_HOME names."""
    return os.environ.get("CINGULUM_HOME") or str(default_folder())


def read_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises ValueError. tomllib alone recurses into brackets, and takes quadratic time over a dotted key."""
    with suppress(RecursionError):
        if not _DEEP_KEY.search(text):
            return tomllib.loads(text, parse_float=parse_float)
    raise InvalidInput(f"it is nested more than {MAX_NESTING} deep")


def load(folder: Path) -> Settings:
    path = folder / CONFIG_FILE
    try:
        with path.open("rb") as file:
            if len(raw := file.read(MAX_CONFIG_BYTES + 1)) > MAX_CONFIG_BYTES:
                raise InvalidInput(f"it can have {MAX_CONFIG_BYTES // 10**6} MB")
        table = _parsed(raw)
    except (FileNotFoundError, NotADirectoryError):
        table = {}
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{path}: {error}") from error
    settings = _fill(Settings(), table, f"{path}: ")
    if model := os.environ.get("CINGULUM_EMBEDDER"):
        settings = replace(settings, embedder=replace(settings.embedder, model=model))
    if url := os.environ.get("CINGULUM_DATABASE"):
        settings = replace(settings, record=replace(settings.record, url=url))
    if chat := tuple(filter(None, map(str.strip, os.environ.get("CINGULUM_MODEL", "").split(",")))):
        settings = replace(settings, model=replace(settings.model, chat=chat))
    return settings


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise ValueError("its character encoding is an old one, or is mixed; save it as UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff").removesuffix("\x1a")
    try:
        return read_toml(text)
    except tomllib.TOMLDecodeError as error:
        line = text.split("\n")[int(at[1]) - 1 if (at := re.search(r"at line (\d+)", str(error))) else -1]
        advice = next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line)), "")
        raise ValueError(f"{error}{advice}") from None


def _fill(defaults: Section, table: dict[str, Any], where: str) -> Section:
    assert is_dataclass(defaults) and not isinstance(defaults, type)
    known = [each.name for each in fields(defaults)]
    values = {}
    for name, value in table.items():
        if name == "off" and name not in known:
            raise InvalidInput(f"{where}off is not a setting; move `off` above the first [section]")
        if name not in known:
            raise InvalidInput(f"{where}{name} is not a setting; choose from {', '.join(known)}")
        values[name] = _checked(getattr(defaults, name), value, f"{where}{name}")
    return replace(defaults, **values)


def _checked(default: Any, value: Any, where: str) -> Any:
    if is_dataclass(default):
        if isinstance(value, dict):
            return _fill(default, value, f"{where}.")
        raise InvalidInput(f"{where} must be a [section]")
    texts = value if isinstance(value, list) else [value]
    if any(isinstance(each, str) and _UNMEANT_ESCAPE.search(each) for each in texts):
        raise InvalidInput(f"{where} holds a control character; {_BACKSLASH}")
    if isinstance(default, tuple):
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            return tuple(value)
        raise InvalidInput(f"{where} must be a list of names")
    if type(default) is float and type(value) is int:
        value = float(value)
    if type(value) is not type(default) or value == math.inf:
        wanted = {str: "text in quotes", bool: "true or false", int: "a whole number", float: "a number"}
        raise InvalidInput(f"{where} must be {wanted[type(default)]}")
    if type(value) in (int, float) and not value >= 0:
        raise InvalidInput(f"{where} cannot be negative")
    return value
