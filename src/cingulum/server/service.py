"""The one way from a caller to a brain, for the JSON API and for MCP alike."""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

from cingulum.api.calls import Call, outranks
from cingulum.api.codec import shape
from cingulum.brain import Brain
from cingulum.errors import Error, Forbidden, StorageError
from cingulum.intake import gate
from cingulum.server.callers import Caller
from cingulum.server.discretion import Discretion
from cingulum.store import answers, undo
from cingulum.store.store import Store
from cingulum.tenants import Tenants

log = logging.getLogger("cingulum.server")

# A person's token may log a decision under the actor "agent", so the actor alone does not tell whose it is.
AGENTS_ACTIONS = frozenset(
    [
        "remember",
        "edit",
        "link",
        "forget",
        "record",
        "feedback",
        "see",
        "import",
        "extract",
        "nominate",
        "sleep",
        "remind",
        "done",
        "cancel",
        "snooze",
        "suggest",
        "drop",
        "dismiss",
        "write skill",
        "set goal",
        "change goal",
        "report progress",
        "finish goal",
        "abandon goal",
        "suspend goal",
        "resume goal",
    ]
)


class Service:
    def __init__(self, tenants: Tenants) -> None:
        self.tenants = tenants
        self.discretion = Discretion(tenants)

    def call(self, caller: Caller, call: Call, given: Mapping[str, Any]) -> Any:
        given = caller.permitted(call, given)
        with self._brain(caller) as brain:
            return self._invoke(brain, caller, call, given)

    def answer(self, caller: Caller, call: Call, given: Mapping[str, Any], key: str = "", request: str = "") -> bytes:
        """The answer as JSON. With a `key`, a write is made once; `request` tells a retry from another request."""
        given, written = caller.permitted(call, given), shape(call.name).write_answer
        with self._brain(caller) as brain:
            if not (key and call.writes):
                return written(self._invoke(brain, caller, call, given))
            # The key as it was sent is stored nowhere, so no guess at the request can be checked against its digest.
            store, sent = brain._desk.store, (caller.token.owner, caller.actor, key)
            key, asked = _digest(*sent), _digest(*sent, call.name, caller.scope, request)
            if call.name in ("remember", "record"):
                answers.bind(store, key, asked, brain.clock())
                # These keep the digest in the write's own transaction, which no crash can come between.
                with _releasing(store, key):
                    return written(self._invoke(brain, caller, call, _keyed(call, given, asked)))
            if earlier := answers.claim(store, key, asked, brain.clock()):
                return earlier.encode()
            with _releasing(store, key):
                value = self._invoke(brain, caller, call, given)
            answer = written(value)
            try:
                answers.keep(store, key, answer.decode(), of_an_erase=call.name == "erase")
            except StorageError as error:  # The write itself is made, and the caller must hear so.
                log.warning("An answer was not kept for retries: %s", error)
            return answer

    def _brain(self, caller: Caller) -> AbstractContextManager[Brain]:
        return self.tenants.using(
            caller.owner, actor=caller.actor, scope=caller.scope, organisations=caller.organisations
        )

    def _invoke(self, brain: Brain, caller: Caller, call: Call, given: Mapping[str, Any]) -> Any:
        if call.name == "undo" and not outranks(caller.role, "agent"):
            _check_agents_undo(brain, given.get("operation"))
        return self.discretion.answer(call, shape(call.name).invoke(brain, given))


def _check_agents_undo(brain: Brain, id: str | None) -> None:
    """Otherwise an agent could verify or pin a memory, by taking back a person's decision against it."""
    desk = brain._desk
    operation = undo._target(desk.store, id and gate.text(id, "the operation"), desk.actor)
    while not operation.actor.startswith("person") and operation.undoes:
        operation = desk.named(operation.undoes, "operation").row
    if operation.actor.startswith("person") or operation.action not in AGENTS_ACTIONS:
        raise Forbidden("only a person's token can undo that")


def _keyed(call: Call, given: Mapping[str, Any], key: str) -> dict[str, Any]:
    if call.name == "remember":
        return {**given, "key": given.get("key") or key}
    return {**given, "turns": [replace(turn, key=turn.key or f"{key}-{at}") for at, turn in enumerate(given["turns"])]}


@contextmanager
def _releasing(store: Store, key: str) -> Iterator[None]:
    try:
        yield
    except Error:
        answers.release(store, key)
        raise


def _digest(*parts: str) -> str:
    # Short enough not to be taken for a secret, and redacted.
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
