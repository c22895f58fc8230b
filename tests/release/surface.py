"""All that a program can be written against, as a name and its parts a line.

`PYTHONPATH=tests python -m release.surface` adds what is new to interface.txt. It takes nothing away.
A part that ends in "!" must be given by the caller.
"""

import asyncio
import dataclasses
import inspect
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Literal, Unpack, get_args, get_origin, get_type_hints

import click

import cingulum
from cingulum.api.calls import CALLS, QUOTED, SUBJECTS
from cingulum.cli import app
from cingulum.hooks.clients import EVENTS
from cingulum.mcp.server import build
from cingulum.server import openapi, tools
from cingulum.settings import Settings

RECORDED = Path(__file__).with_name("interface.txt")


def current():
    with TemporaryDirectory() as folder, cingulum.open(folder, embedder="off") as brain:
        held = [("python brain", [name for name in vars(brain) if not name.startswith("_")])]
        found = [*held, *_python(), *_commands("cingulum", app), *_tools(brain), *_routes(), *_settings()]
    return {name: list(parts) for name, parts in [*found, ("command cingulum-hook", EVENTS)]}


def recorded():
    lines = (line.partition(":") for line in RECORDED.read_text(encoding="utf-8").splitlines())
    return {name: parts.split() for name, _, parts in lines}


def breaks(promised, offered):
    """Whatever would stop a program that was written against `promised`."""
    found = [f"{name} is gone" for name in promised if name not in offered]
    for name in promised.keys() & offered.keys():
        was, now = promised[name], offered[name]
        found += [f"{name} lost {part}" for part in was if not _is_kept(part, now)]
        found += [f"{name} now needs {part}" for part in now if part.endswith("!") and part not in was]
    return found


def additions(promised, offered):
    new = {name: [part for part in parts if part not in promised.get(name, ())] for name, parts in offered.items()}
    return {name: parts for name, parts in new.items() if parts or name not in promised}


def _is_kept(part, now):
    """What had to be given may become optional."""
    return part in now or (part.endswith("!") and any(each.partition("=")[0] == part[:-1] for each in now))


def _python():
    exported = {name: getattr(cingulum, name) for name in cingulum.__all__}
    yield "python cingulum", exported
    owners = {f"brain.{name}".rstrip("."): resolve_name(home) for name, home in SUBJECTS.items()}
    functions = {name: each for name, each in exported.items() if inspect.isfunction(each)}
    functions["Chat"] = cingulum.Chat.__init__
    for prefix, owner in {**owners, "chat": cingulum.Chat, "embedder": cingulum.Embedder}.items():
        for name, member in inspect.getmembers_static(owner):
            if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property)):
                functions[f"{prefix}.{name}"] = getattr(member, "fget", member)
    values = set()
    for name, function in functions.items():
        signature = inspect.signature(function)
        yield f"python {name}", _arguments(signature)
        _gather(signature.return_annotation, values)
    for name, each in exported.items():
        _gather(each, values)
        if inspect.isclass(each) and issubclass(each, Exception):
            yield f"python {name}", [base.__name__ for base in each.__mro__[1:-2]]
        elif dataclasses.is_dataclass(each) and not dataclasses.fields(each)[0].kw_only:
            yield f"python {name}", _arguments(inspect.signature(each))
    by_name = {}
    for each in values:
        by_name.setdefault(each.__name__, set()).update(_attributes(each))
    yield from ((f"value {name}", sorted(by_name[name])) for name in sorted(by_name))


def _arguments(signature):
    """An argument that can be given by its place is recorded with it."""
    for place, each in enumerate(each for each in signature.parameters.values() if each.name != "self"):
        if get_origin(each.annotation) is Unpack:
            yield from get_type_hints(get_args(each.annotation)[0])
        elif each.kind is each.VAR_POSITIONAL:
            yield f"*{each.name}"
        else:
            name = each.name if each.kind is each.KEYWORD_ONLY else f"{place}.{each.name}"
            is_plain = isinstance(each.default, str | int | float) and " " not in str(each.default)
            yield f"{name}!" if each.default is each.empty else f"{name}={each.default}" if is_plain else name
            yield from _words(each.name, each.annotation)


def _words(name, hint):
    if get_origin(hint) is Literal:
        return [f"{name}/{word}" for word in get_args(hint)]
    return [word for each in get_args(hint) for word in _words(name, each)]


def _hints(value):
    with suppress(NameError):
        return get_type_hints(value)
    return value.__annotations__


def _gather(hint, values):
    """The records that an answer holds, however deep."""
    hint = resolve_name(QUOTED[hint]) if isinstance(hint, str) and hint in QUOTED else hint
    if get_origin(hint) is not Literal:
        for each in get_args(hint):
            _gather(each, values)
    is_record = dataclasses.is_dataclass(hint) or (inspect.isclass(hint) and issubclass(hint, list | tuple))
    if is_record and hint.__module__.startswith("cingulum") and hint not in values:
        values.add(hint)
        for each in (*getattr(hint, "__orig_bases__", ()), *_hints(hint).values()):
            _gather(each, values)


def _attributes(value):
    properties = [name for name, _ in inspect.getmembers_static(value, lambda each: isinstance(each, property))]
    fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else _hints(value)
    return [name for name in (*fields, *properties) if not name.startswith("_")]


def _commands(name, command):
    parts, place = [], 0
    for each in (each for each in command.params if not getattr(each, "hidden", False)):
        is_option = isinstance(each, click.Option)
        names = [*each.opts, *each.secondary_opts] if is_option else [f"argument-{(place := place + 1)}"]
        parts += [f"{flag}{'!' * each.required}" for flag in names]
        parts += [f"{names[0]}/{word}" for word in getattr(each.type, "choices", ())]
    yield f"command {name}", parts
    for word, below in sorted(getattr(command, "commands", {}).items()):
        if not below.hidden:
            yield from _commands(f"{name} {word}", below)


def _schema(schema):
    for name, each in schema.get("properties", {}).items():
        yield f"{name}{'!' * (name in schema.get('required', ()))}"
        yield from (f"{name}/{word}" for way in (each, *each.get("anyOf", ())) for word in way.get("enum", ()))


def _tools(brain):
    return [(f"tool {tool.name}", _schema(tool.input_schema)) for tool in asyncio.run(build(brain).list_tools())]


def _routes():
    """A route takes and gives what the call of its name does in Python."""
    roles = {f"/v1/{name}": [call.role] for name, call in CALLS.items()}
    yield f"route {tools.PATH}", ["post"]
    for path, methods in openapi.document()["paths"].items():
        yield f"route {path}", [*methods, *roles.get(path, ())]


def _settings():
    sections = [each for each in dataclasses.fields(Settings) if dataclasses.is_dataclass(each.type)]
    yield "settings", [each.name for each in dataclasses.fields(Settings)]
    yield from ((f"settings {each.name}", _attributes(each.type)) for each in sections)


def record():
    promised, offered = recorded() if RECORDED.exists() else {}, current()
    if broken := breaks(promised, offered):
        sys.exit("\n".join(broken))
    lines = (" ".join([f"{name}:", *parts]) + "\n" for name, parts in sorted(offered.items()))
    RECORDED.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    record()
