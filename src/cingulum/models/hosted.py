"""Embedders behind an HTTP API: Jina's, and any that is compatible with OpenAI's."""

import json
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.models.breaker import Breaker, Outage
from cingulum.models.language import spec
from cingulum.settings import EmbedderSettings

if TYPE_CHECKING:
    import httpx2

PROVIDERS = ("jina", "openai", "ollama", "llama.cpp")
JINA_URL = "https://api.jina.ai/v1"
JINA_DIMENSIONS = 1024
# By a part of their names, the models that lack the `retrieval` tasks, and what they have instead.
_JINA_OTHER_TASKS = {"code-embeddings": "qa", "embeddings-v2": "", "clip": ""}
# The index cuts texts far shorter; this bounds a pasted query.
MAX_CHARACTERS = 4000
# A request gets `embedder.seconds` once more for this much text.
CHARACTERS_PER_WAIT = 10_000
# Statuses that may mean "too much at once", and the text that no model can find too long.
_TOO_MUCH = (400, 413, 422)
SHORT_CHARACTERS = 200

# Models differ in how alike they find unrelated texts: from a cosine of 0 to over 0.7. Cingulum's thresholds expect
# about 0, so the mean of these sentences, which share no subject, is taken from every vector.
LANDMARKS = (
    "The ferry leaves the harbour at dawn.",
    "Whisk the eggs before adding flour.",
    "Interest rates rose again last quarter.",
    "Why does the compiler reject this?",
    "She tuned her cello backstage.",
    "Glaciers carve wide valleys.",
    "The referee showed a yellow card.",
    "I have a mild headache today.",
    "Rome fell in the fifth century.",
    "Please sign both copies of the lease.",
    "Owls hunt mostly by sound.",
    "We painted the fence green.",
    "Prime numbers never run out.",
    "Thanks, that was kind of you!",
    "The senate postponed its vote.",
    "His nephew starts school soon.",
    "Replace worn brake pads in pairs.",
    "Jupiter has dozens of moons.",
    "That film had a weak ending.",
    "Wool shrinks in hot water.",
    "Restart the router and wait.",
    "Tomatoes need full sun.",
    "Our meeting moved to Thursday.",
    "Monks chanted through the night.",
)


class _TooMuch(Outage):
    pass


class _Jina(spec.Spec):
    @property
    def url(self) -> str:
        return self.address or JINA_URL

    @property
    def is_makers(self) -> bool:
        return self.url == JINA_URL


def is_hosted(model: str) -> bool:
    provider, colon, _ = model.strip().partition(":")
    return bool(colon) and provider.lower() in PROVIDERS


def _parse(text: str) -> spec.Spec:
    provider, _, rest = text.strip().partition(":")
    if provider.lower() != "jina":
        return spec.parse(text)
    try:  # Jina has no language model, and is written as OpenAI is.
        alike = spec.parse(f"openai:{rest}")
    except InvalidInput as error:
        raise InvalidInput(str(error).replace("openai", "jina")) from None
    return _Jina("jina", alike.model, alike.address, alike.key)


class HostedEmbedder:
    """Threads may share it. Every failure of the service is an `Outage`."""

    def __init__(self, settings: EmbedderSettings) -> None:
        if not (settings.batch and settings.seconds):
            raise InvalidInput("embedder.batch and embedder.seconds must be more than 0")
        self._spec = named = _parse(settings.model)
        self._settings = settings
        tasks = (task for family, task in _JINA_OTHER_TASKS.items() if family in named.model)
        self._task = next(tasks, "retrieval") if named.provider == "jina" else ""
        # Of Jina's retrieval models, only the nano ones are narrower.
        is_wide = self._task == "retrieval" and "nano" not in named.model
        self._dimensions = settings.dimensions or (JINA_DIMENSIONS if is_wide else 0)
        # A model is the same at any address. One without a name is known only by where it is.
        model = f"{named.provider}:{named.model}" if named.model else named.name
        self.name = " ".join(filter(None, (model, str(self._dimensions or ""), settings.passage_prefix.strip())))
        self._breaker = Breaker(Outage)
        self._centres: dict[bool, NDArray[np.float32]] = {}

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        if not texts:
            return np.zeros((0, self._dimensions), np.float32)
        key = self._spec.secret()
        landmarks = () if query in self._centres else LANDMARKS
        prefix = self._settings.query_prefix if query else self._settings.passage_prefix
        # An empty text is refused, and half of a surrogate pair cannot be sent.
        sent = [prefix + (text[:MAX_CHARACTERS].strip() or ".") for text in (*landmarks, *texts)]
        sent = [text.encode(errors="replace").decode() for text in sent]
        size, parts = self._settings.batch, []
        for start in range(0, len(sent), size):
            with self._breaker.calling():
                parts += self._in_parts(sent[start : start + size], query, key)
        if len({each.shape[-1] for each in (*parts, *self._centres.values())}) > 1:
            raise ModelUnavailable(f"{self._spec.name} has changed the width of its vectors")
        vectors = _unit(np.concatenate(parts))
        if landmarks:
            self._centres[query] = vectors[: len(landmarks)].mean(axis=0)
        return _unit(vectors[len(landmarks) :] - self._centres[query])

    def _in_parts(self, texts: list[str], query: bool, key: str) -> list[NDArray[np.float32]]:
        """Servers have limits of their own, and one text that is over them must not hold up the rest for ever."""
        try:
            return [self._vectors(self._post(texts, query, key), len(texts))]
        except _TooMuch:
            if half := len(texts) // 2:
                return self._in_parts(texts[:half], query, key) + self._in_parts(texts[half:], query, key)
            if len(texts[0]) <= SHORT_CHARACTERS:
                raise
            return self._in_parts([texts[0][: len(texts[0]) // 2]], query, key)

    @cached_property
    def _client(self) -> "httpx2.Client":
        import httpx2

        # The library sends even a request for loopback to the environment's proxy, and the text with it.
        return httpx2.Client(follow_redirects=False, trust_env=not self._spec.is_local)

    def _post(self, texts: list[str], query: bool, key: str) -> bytes:
        import httpx2

        body: dict[str, Any] = {"model": self._spec.model, "input": texts}
        if self._dimensions:
            body["dimensions"] = self._dimensions
        if self._task:
            body["task"] = f"{self._task}.{'query' if query else 'passage'}"
        if self._spec.provider == "jina":
            body["truncate"] = True
        client, name = self._client, self._spec.name
        seconds = self._settings.seconds * (1 + sum(map(len, texts)) / CHARACTERS_PER_WAIT)
        deadline, reply = time.monotonic() + seconds, bytearray()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            with client.stream(
                "POST", f"{self._spec.url}/embeddings", json=body, headers=headers, timeout=seconds
            ) as r:
                # The body of an error is left unread, since it may repeat the key or the text.
                if r.status_code != httpx2.codes.OK:
                    failure = _TooMuch if r.status_code in _TOO_MUCH else Outage
                    raise failure(f"{name} answered {r.status_code} {httpx2.codes.get_reason_phrase(r.status_code)}")
                for chunk in r.iter_bytes():
                    reply += chunk
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("the reply only trickles")
        except httpx2.TimeoutException as error:
            raise Outage(f"{name} did not answer within {seconds:.1f} s") from error
        except httpx2.HTTPError as error:
            raise Outage(f"{name} cannot be reached ({type(error).__name__})") from error
        return bytes(reply)

    def _vectors(self, reply: bytes, count: int) -> NDArray[np.float32]:
        try:
            by_index = {each.get("index", at): each["embedding"] for at, each in enumerate(json.loads(reply)["data"])}
            vectors = np.array([by_index[at] for at in range(count)], np.float32)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Outage(f"{self._spec.name} did not give a vector for each text") from error
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise Outage(f"{self._spec.name} gave vectors that are not lists of numbers")
        if self._dimensions not in (0, vectors.shape[1]):
            raise Outage(f"{self._spec.name} gave {vectors.shape[1]} dimensions, not {self._dimensions}")
        return vectors


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12), np.float32)
