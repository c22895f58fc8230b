"""Runs the commands of an approved skill: from a private copy, within a time limit, and judged by its check."""

import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.intake.redaction import redact
from cingulum.mind.skills import bundle, document
from cingulum.mind.skills.records import Skill, SkillRun

OUTPUT_CHARACTERS = 8000
# Redaction reads far more than is shown, so that a secret is not cut from the words that give it away.
HELD_BYTES = 200_000
VALUE_CHARACTERS = 4000
POLL_SECONDS = 0.05

_PIECE = re.compile(rf"\{{\{{\s*({document.PARAMETER_NAME})\s*\}}\}}|\{{baseDir\}}|\\.|['\"]|(?<!\S)#[^\n]*", re.DOTALL)
# What reads its arguments or its input as code, and what makes quotes hard to follow.
_REREADS = re.compile(
    r"\b(eval|ssh|su|watch|xargs|parallel|let|declare|typeset|local|read|printf\s+-v|trap|source|(ba|da|k|z)?sh)\b"
    r"|\s-[a-z]*[ce]\s|\b(g?awk|sed|python[\d.]*|perl|ruby|node|sqlite3|psql|mysql)\s+\{\{|<<|\(|\[\[|`"
)
_PLAIN = re.compile(r"[\w.,:/@+=-]*")


def values(skill: Skill, given: Mapping[str, str] | None) -> dict[str, str]:
    """Every parameter's value. One that its commands could take for code or an option is refused, as is a secret."""
    if not isinstance(given := {} if given is None else given, Mapping):
        raise InvalidInput("parameters must be a dictionary of texts")
    defaults = {each.name: each.default for each in skill.parameters}
    if unknown := [name for name in given if name not in defaults]:
        raise InvalidInput(f"{skill.name} has no parameter {unknown[0]!r}; it has {', '.join(defaults) or 'none'}")
    if missing := [name for name, default in defaults.items() if default is None and name not in given]:
        raise InvalidInput(f"{skill.name} needs a value for {', '.join(missing)}")
    commands = [each.command for each in (*skill.steps, *filter(None, [skill.check]))]
    delicate = {name for command in commands for name in _bound(command, skill)[1]}
    chosen = {name: gate.text(given.get(name, default), name) for name, default in defaults.items()}
    for name, value in chosen.items():
        if value == defaults[name]:
            continue
        if "[redacted:" in gate.Gate().clean_value(name, value[:VALUE_CHARACTERS]):
            raise InvalidInput(
                f"{name} holds a secret, which cannot be a parameter; "
                "have the skill's command read it from an environment variable or a file"
            )
        if len(value) > VALUE_CHARACTERS or re.match(r"-\D", value):
            raise InvalidInput(f"{name} can have {VALUE_CHARACTERS} characters, and cannot begin as an option does")
        if name in delicate and not _PLAIN.fullmatch(value):
            raise InvalidInput(f"{name} stands where it could be read as code, so it takes one plain word or path")
    return chosen


def run(skill: Skill, files: bundle.Files, chosen: Mapping[str, str], folder: Path, seconds: float) -> SkillRun:
    """One shell runs all steps and then the check, so that `cd` and variables carry over."""
    shell = shutil.which("bash") or shutil.which("sh")
    if os.name != "posix" or not shell:
        raise InvalidInput("running a skill needs a POSIX shell")
    stages = {f"step {number}": each.command for number, each in enumerate(skill.steps, 1) if each.command}
    checked = bool(skill.check and skill.check.command)
    # A last step that is its own check is not done twice.
    if skill.check and checked and skill.check.command != list(stages.values())[-1]:
        stages["the check"] = skill.check.command
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="cingulum-skill-", ignore_cleanup_errors=True) as scratch:
        copy, script, reached = (Path(scratch, name) for name in (skill.name, "run.sh", "reached.txt"))
        bundle.write_folder(copy, files)
        reached.touch()
        lines = [
            f'echo "{stage}" >"$CINGULUM_REACHED"\n{_bound(command, skill)[0]}\n(exit $?)'
            for stage, command in stages.items()
        ]
        strict = "set -eo pipefail" if shell.endswith("bash") else "set -e"
        script.write_text("\n".join([strict, *lines, ""]), "utf-8")
        variables = {_variable(name): value for name, value in chosen.items()}
        environment = {**os.environ, **variables, "SKILL_DIR": str(copy), "CINGULUM_REACHED": str(reached)}
        status, output = _watched([shell, str(script)], folder, environment, started + seconds)
        stage = reached.read_text("utf-8", "replace").strip() if reached.is_file() else ""
    stage = stage if stage in stages else "its commands"
    worked = status == 0 and stage == list(stages)[-1]
    if status is None:
        summary = f"It was stopped in {stage}, at its limit of {seconds:g} s."
    elif worked:
        summary = "Its check passed." if checked else "No step failed, and it has no command to check the result."
    else:
        summary = f"It ended in {stage}, with status {status}."
    return SkillRun(
        name=skill.name,
        version=skill.version,
        worked=worked,
        checked=checked,
        summary=summary,
        output=output,
        seconds=round(time.monotonic() - started, 3),
    )


def _variable(name: str) -> str:
    return f"SKILL_PARAMETER_{name.upper()}"


def _bound(command: str, skill: Skill) -> tuple[str, set[str]]:
    """The command with a quoted variable for each parameter, and those that stand where that is not enough."""
    declared, delicate, quote = {each.name for each in skill.parameters}, set[str](), ""
    rereads = bool(_REREADS.search(command))

    def replaced(piece: re.Match[str]) -> str:
        nonlocal quote
        if piece[0] in ("'", '"'):
            quote = "" if quote == piece[0] else quote or piece[0]
        if piece[0].startswith("#") and quote:
            return "#" + _PIECE.sub(replaced, piece[0][1:])
        if piece[1] not in declared and piece[0] != "{baseDir}":
            return piece[0]
        is_whole = not quote or command[piece.start() - 1] + command[piece.end() : piece.end() + 1] == quote * 2
        if piece[1] and (rereads or not is_whole):
            delicate.add(piece[1])
        variable = "${" + (_variable(piece[1]) if piece[1] else "SKILL_DIR") + "}"
        return {"": f'"{variable}"', '"': variable, "'": f"'\"{variable}\"'"}[quote]

    return _PIECE.sub(replaced, command), delicate


def _watched(command: list[str], folder: Path, environment: Mapping[str, str], end: float) -> tuple[int | None, str]:
    """The exit status, or None at the time limit, and the end of the output. Nothing of its group outlives it."""
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise InvalidInput(f"cannot run in {folder}: {error.strerror or error}") from error
    assert process.stdout
    held, status, was_cut = b"", None, False
    with process, selectors.DefaultSelector() as waiting:
        try:
            waiting.register(process.stdout, selectors.EVENT_READ)
            while time.monotonic() < end:
                status = process.poll()
                ready = waiting.select(POLL_SECONDS if status is None else 0)
                if more := os.read(process.stdout.fileno(), HELD_BYTES) if ready else b"":
                    held, was_cut = (held + more)[-HELD_BYTES:], was_cut or len(held + more) > HELD_BYTES
                if status is not None:
                    break
                if ready and not more:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(POLL_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    text = redact(gate.text(held.decode(errors="replace"), "the output")).text
    return status, "… " + text[-OUTPUT_CHARACTERS:] if was_cut or len(text) > OUTPUT_CHARACTERS else text
