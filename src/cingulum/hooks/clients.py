"""Each client's payloads as one kind of event, and one kind of answer as each client's output."""

import os
import re
import time

from cingulum.importers.relayed import RELAYED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Fields = dict[str, "Any"]

_CLAUDE_CODE = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "failed_tool",
    "Stop": "stop",
    "SessionEnd": "end",
}
# The events before a tool in Cursor and Gemini CLI are left alone. They are documented only as gates, and Cursor
# blocks the call on an answer that it does not take for a verdict.
EVENTS = {
    "claude-code": _CLAUDE_CODE,
    "codex": _CLAUDE_CODE,
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "postToolUse": "after_tool",
        "postToolUseFailure": "failed_tool",
        "afterAgentResponse": "reply",
        "stop": "stop",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
    "gemini": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterTool": "after_tool",
        "AfterAgent": "stop",
        "PreCompress": "compact",
        "SessionEnd": "end",
    },
}
# The event that `cingulum doctor` sends.
PROBE = "CingulumProbe"

_TAKES_CONTEXT = ("start", "prompt", "after_tool")
_TAKES_CONTEXT_AT_TOOLS = ("claude-code", "codex")
_WAKE_UPS = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_TEXT_FIELDS = {"prompt": ("prompt",), "reply": ("text",), "stop": ("last_assistant_message", "prompt_response")}
# Gemini CLI's word for no reply, and what it puts round our opening when it runs without a terminal.
_NO_REPLY, _OPENING, _OPENING_END = "[no response text]", "<hook_context>", "</hook_context>"


def asks_for_privacy(prompt: str) -> bool:
    """A word of its own, and not the `this.#private` of pasted code."""
    if "#" not in prompt:
        return False
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", prompt, flags=re.DOTALL)
    return bool(re.search(r"(?<![\w./#])#private(?![\w(;-]| *=)", prose, re.IGNORECASE))


def takes_context(client: str, kind: str) -> bool:
    return kind in _TAKES_CONTEXT or (kind in ("before_tool", "failed_tool") and client in _TAKES_CONTEXT_AT_TOOLS)


def checks_tools_at(client: str) -> tuple[str, ...]:
    return ("before_tool",) if client in _TAKES_CONTEXT_AT_TOOLS else ("after_tool", "failed_tool")


def shows_notices(event: Fields) -> bool:
    return bool(event["kind"] == "prompt" or (event["kind"] == "start" and event["client"] != "cursor"))


def event(client: str, payload: object) -> Fields | None:
    """The fields of an `events.Event`, or None if there is nothing to do."""
    if not isinstance(payload, dict):
        return None
    # Cursor also runs the hooks in Claude Code's settings. Only the ones in its own act.
    if client != "cursor" and "cursor_version" in payload:
        return None
    name = _text(payload, "hook_event_name")
    kind = "probe" if name == PROBE else EVENTS[client].get(name)
    session = _text(payload, "conversation_id", "session_id")
    if not (kind and session.strip()):
        return None
    # Gemini CLI sends this before every request to its model, whether or not it goes on to compress.
    if client == "gemini" and kind == "compact" and payload.get("trigger") != "manual":
        return None
    # Codex gives a subagent the session's id, with a prompt that is not the person's and a transcript of its own.
    is_subagent = bool(payload.get("agent_id"))
    if is_subagent and kind == "prompt":
        return None
    text = _said(_text(payload, *_TEXT_FIELDS.get(kind, ())))
    transcript = "" if is_subagent else _text(payload, "transcript_path")
    transcript = transcript and _absolute(transcript)
    is_cut_short = payload.get("status") in ("aborted", "error")
    return {
        "client": client,
        "name": name,
        "kind": kind,
        "session": session,
        "folder": _absolute(_folder(client, payload)),
        "transcript": transcript,
        "written": _size(transcript),
        "at": time.time(),
        "exchange": _text(payload, "generation_id", "turn_id", "prompt_id", "timestamp"),
        "text": text,
        "private": os.environ.get("CINGULUM_CAPTURE", "").lower() in ("off", "0", "false", "no")
        or (kind == "prompt" and asks_for_privacy(text)),
        "is_wake_up": payload.get("source") in _WAKE_UPS or text.lstrip().startswith(RELAYED),
        "is_subagent": is_subagent,
        "may_send_back": not (payload.get("stop_hook_active") or payload.get("loop_count") or is_cut_short),
        "tool": _text(payload, "tool_name"),
        "call": _text(payload, "tool_use_id"),
        "input": payload.get("tool_input"),
        "output": _first(payload, "tool_response", "tool_output", "error", "error_message"),
    }


def output(client: str, event: Fields, answer: Fields) -> Fields:
    """It never decides on a tool call: "allow" would skip the user's own permission prompt."""
    kind = event.get("kind")
    if kind == "probe":
        return answer
    context, notice, send_back = answer.get("context"), answer.get("notice"), answer.get("send_back")
    fields: Fields
    if client == "cursor":
        fields = {"additional_context": context, "user_message": notice, "followup_message": send_back}
        fields["continue"] = kind in ("prompt", None)
    else:
        fields = {
            "hookSpecificOutput": context and {"hookEventName": event["name"], "additionalContext": context},
            "systemMessage": notice,
            "decision": send_back and ("deny" if client == "gemini" else "block"),
            "reason": send_back,
        }
    return {name: value for name, value in fields.items() if value}


def _said(text: str) -> str:
    if text.startswith(_OPENING) and _OPENING_END in text:
        return text.partition(_OPENING_END)[2].lstrip()
    return "" if text == _NO_REPLY else text


def _folder(client: str, payload: Fields) -> str:
    """The project that the session began in, as its MCP server sees it, wherever the shell has wandered since."""
    roots = payload.get("workspace_roots")
    if isinstance(roots, list) and roots and isinstance(roots[0], str):
        return re.sub(r"^/(?=[A-Za-z]:)", "", roots[0]) if os.name == "nt" else roots[0]
    return (os.environ.get("CLAUDE_PROJECT_DIR") if client == "claude-code" else "") or _text(payload, "cwd")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111  pathlib is slow to import.


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)  # noqa: PTH202
    except (OSError, ValueError):
        return 0


def _first(payload: Fields, *names: str) -> object:
    return next((payload[name] for name in names if payload.get(name) is not None), None)


def _text(payload: Fields, *names: str) -> str:
    return next((payload[name] for name in names if payload.get(name) and isinstance(payload[name], str)), "")
