"""The MCP server: the toolbox, with the protocol's hints and its way of asking the user."""

import logging
import secrets
import threading
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Annotated, Any, ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver import AcceptedElicitation, CancelledElicitation, Context, Elicit, ElicitationResult, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from cingulum.brain import Brain
from cingulum.errors import Error
from cingulum.mcp.stdio import StdioServer
from cingulum.toolbox import extras
from cingulum.toolbox.guidance import GUIDANCE
from cingulum.toolbox.heartbeat import Heartbeat
from cingulum.toolbox.memory import DECLINED, MemoryTools

log = logging.getLogger("cingulum")

P = ParamSpec("P")

INSTRUCTIONS = f"{GUIDANCE} Once you know which hits helped, call feedback."
UNANSWERED = "The question was dismissed or could not be shown, so it is kept. The user can run `cingulum forget ID`."
ABOUT: dict[str, Any] = {"name": "cingulum", "instructions": INSTRUCTIONS, "version": version("cingulum")}

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_COUNTS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
_HIDES = ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)


class Confirmation(BaseModel):
    # The protocol gives this schema no title, and Codex shows no question that has one.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.__delitem__("title"))

    confirm: bool = Field(title="Forget it")


def _told_to_the_model(tool: Callable[P, str]) -> Callable[P, str]:
    @wraps(tool)
    def call(*arguments: P.args, **options: P.kwargs) -> str:
        try:
            return tool(*arguments, **options)
        except Error as error:
            raise ToolError(str(error)) from error

    return call


def build(brain: Brain) -> MCPServer:
    server, own_session = StdioServer(**ABOUT, log_level="WARNING"), f"mcp-{secrets.token_hex(6)}"
    equip(server, brain, lambda: own_session)
    return server


def equip(server: MCPServer, brain: Brain, own_session: Callable[[], str]) -> None:
    def session() -> str:
        """A client does not say which conversation is calling. Where hooks show just one, it is that."""
        return brain.live_session() or own_session()

    memory = MemoryTools(brain, session)
    describe = _told_to_the_model(memory.describe)

    def ask_the_user(id: str, confirm: bool, context: Context) -> Confirmation | Elicit[Confirmation]:
        modes = context.client_capabilities.elicitation if context.client_capabilities else None
        # A client that names no mode shows forms. One that names only addresses does not.
        if modes is not None and (modes.form is not None or modes.url is None):
            return Elicit(f"Forget {describe(id)}?", Confirmation)
        if not confirm:
            raise ToolError(
                f"Not forgotten yet. Ask the user whether to forget {describe(id)}; if so, pass confirm=true."
            )
        return Confirmation(confirm=True)

    def forget(
        id: str,
        answer: Annotated[ElicitationResult[Confirmation], Resolve(ask_the_user)],
        confirm: Annotated[bool, Field(description="True only once the user has agreed")] = False,
    ) -> str:
        """Stop recalling a memory, turn or session. The user is asked to confirm, and can undo it."""
        if isinstance(answer, CancelledElicitation):
            return UNANSWERED
        if not (isinstance(answer, AcceptedElicitation) and answer.data.confirm):
            return DECLINED
        return memory.forget(id)

    tools: list[tuple[Callable[..., str], ToolAnnotations]] = [
        (memory.remember, _ADDS),
        (memory.feedback, _COUNTS),
        (memory.recall, _READS),
        (memory.read, _READS),
        (forget, _HIDES),
        (memory.status, _READS),
        *((each, _COUNTS) for each in extras.tools(brain, session)),
    ]
    for tool, hints in tools:
        server.add_tool(_told_to_the_model(tool), annotations=hints, structured_output=False)


def _warm_up(brain: Brain) -> None:
    try:
        for line in brain.reindex(missing_only=True):
            log.warning(line)
    except Error as error:
        log.warning("%s", error)


def serve(brain: Brain) -> None:
    # The handshake does not wait for the model, which may have to be downloaded.
    threading.Thread(target=_warm_up, args=(brain,), daemon=True).start()
    heartbeat = Heartbeat(brain.beat)
    heartbeat.start()
    try:
        build(brain).run()
    finally:
        heartbeat.stop()
