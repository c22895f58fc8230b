"""Stand-ins for the coding clients: they run the real hook with each client's payloads, and write its transcript."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from helpers import eventually as eventually

import cingulum
from cingulum.hooks.quarters import ADDRESS, Quarters

HOOK = str(Path(sys.executable).with_name("cingulum-hook"))
CLIENTS = ("claude-code", "codex", "cursor", "gemini")
_CLAUDE = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")
_NAMES = {
    "claude-code": _CLAUDE,
    "codex": _CLAUDE,
    "cursor": ("sessionStart", "beforeSubmitPrompt", None, "postToolUse", "stop", "sessionEnd"),
    "gemini": ("SessionStart", "BeforeAgent", None, "AfterTool", "AfterAgent", "SessionEnd"),
}
_SHELLS = {"claude-code": "Bash", "codex": "Bash", "cursor": "Shell", "gemini": "run_shell_command"}
_CLOCKS = Path(__file__).with_name("clocks")


def hook(*arguments, input=b"", env=None, **options):
    done = subprocess.run(
        [HOOK, *map(str, arguments)],
        input=input,
        capture_output=True,
        timeout=10,
        env=os.environ | (env or {}),
        **options,
    )
    assert done.returncode == 0
    output = json.loads(done.stdout)
    assert isinstance(output, dict) and b'"permission' not in done.stdout
    return output


def context(output):
    return output.get("additional_context") or output.get("hookSpecificOutput", {}).get("additionalContext", "")


def days_later(days):
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_CLOCKS), os.environ.get("PYTHONPATH")])),
        "DAYS_LATER": str(days),
    }


def resident(folder):
    return Quarters(str(folder)).read(ADDRESS).get("pid")


def residents(folder):
    """Every living resident of this brain, whether or not it holds the lock."""
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,args="], capture_output=True, text=True).stdout
    return [int(line.split()[0]) for line in listing.splitlines() if line.endswith(f"hooks.resident {folder}")]


def end_residents(folder, how=signal.SIGKILL):
    for pid in residents(folder):
        with suppress(ProcessLookupError):
            os.kill(pid, how)
    eventually(lambda: not residents(folder))


def shelf(session):
    with cingulum.open(embedder="off") as brain:
        return brain.read(session).turns if any(each.id == session for each in brain.sessions(scope="*")) else []


def said(session):
    return [(turn.speaker, turn.text) for turn in shelf(session) if turn.text]


class Agent:
    def __init__(self, client, session, project, env=None):
        self.client, self.session, self.project, self.env = client, session, project, env or {}
        self.transcript = Path.home() / f"{session}.jsonl" if client in ("claude-code", "codex") else None
        self._start, self._prompt, self._before, self._after, self._stop, self._end = _NAMES[client]
        self._numbers = count()

    def payload(self, name, **fields):
        common = {"hook_event_name": name, "transcript_path": self.transcript and str(self.transcript)}
        if self.client == "cursor":
            common |= {"conversation_id": self.session, "workspace_roots": [str(self.project)], "cursor_version": "2.4"}
        else:
            common |= {"session_id": self.session, "cwd": str(self.project)}
        return json.dumps(common | fields, ensure_ascii=False).encode()

    def send(self, name, **fields):
        cwd = Path.home() if self.client == "cursor" else self.project
        return hook(self.client, input=self.payload(name, **fields), env=self.env, cwd=cwd)

    def start(self, source="startup"):
        return self.send(self._start, source=source)

    def prompt(self, text, **fields):
        output = self.send(self._prompt, prompt=text, **fields)
        self.write("user", f"{text}\n{context(output)}".strip())
        return output

    def run(self, command, output, ok=True):
        return self.use(_SHELLS[self.client], {"command": command}, output, ok)

    def use(self, tool, arguments, output, ok=True):
        """Gives the hook's outputs before and after the call."""
        id = f"call-{next(self._numbers)}"
        call = {"tool_name": tool, "tool_input": arguments} | ({} if self.client == "gemini" else {"tool_use_id": id})
        before = self.send(self._before, **call) if self._before else {}
        self._write_call(id, tool, arguments, output, ok)
        failure = {"claude-code": "error", "cursor": "error_message"}.get(self.client)
        if failure and not ok:
            return before, self.send(f"{self._after}Failure", **call, **{failure: f"Exit code 1\n{output}"})
        result = {
            "claude-code": {"tool_response": {"stdout": output, "stderr": "", "interrupted": False}},
            "codex": {"tool_response": output},
            "cursor": {"tool_output": json.dumps({"exitCode": 0, "stdout": output})},
            "gemini": {"tool_response": {"llmContent": f"Output: {output}" + "\nExit Code: 1" * (not ok)}},
        }
        return before, self.send(self._after, **call, **result[self.client])

    def reply(self, text, *, again=False, written=True):
        if written:
            self.write("assistant", text)
        if self.client == "cursor":
            self.send("afterAgentResponse", text=text)
            return self.send(self._stop, status="completed", loop_count=int(again))
        field = "prompt_response" if self.client == "gemini" else "last_assistant_message"
        return self.send(self._stop, stop_hook_active=again, **{field: text})

    def end(self):
        return self.send(self._end, reason="other")

    def write(self, role, content):
        if self.client == "codex":
            kind = "user_message" if role == "user" else "agent_message"
            self._append({"type": "event_msg", "payload": {"type": kind, "message": content}})
        elif self.transcript:
            header = {"type": role, "uuid": f"u{next(self._numbers)}", "sessionId": self.session}
            self._append(header | {"cwd": str(self.project), "message": {"role": role, "content": content}})

    def _write_call(self, id, tool, arguments, output, ok):
        if self.client == "codex":
            call = {"type": "function_call", "name": tool, "arguments": json.dumps(arguments), "call_id": id}
            result = {"type": "function_call_output", "call_id": id, "output": f"Exit code: {int(not ok)}\n{output}"}
            self._append({"type": "response_item", "payload": call})
            self._append({"type": "response_item", "payload": result})
        else:
            self.write("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}])
            self.write("user", [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": not ok}])

    def _append(self, record):
        records = [record]
        if self.client == "codex" and not self.transcript.exists():
            records.insert(0, {"type": "session_meta", "payload": {"id": self.session, "cwd": str(self.project)}})
        with self.transcript.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(each | {"timestamp": datetime.now(UTC).isoformat()}) + "\n" for each in records)
