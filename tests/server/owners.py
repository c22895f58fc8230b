"""Owners with something of every kind, and sound arguments for any call, worked out from its schema."""

import io
import json
import zipfile
from dataclasses import dataclass, field

from PIL import Image, ImageDraw
from serving import bearer

from cingulum.api import wire

UNLIMITED = "[server]\nrequests_a_minute = 0\n"
ALIKE = "which supplier do we deploy the warehouse with?"
PROSE = {
    *[
        "action",
        "actions",
        "body",
        "check",
        "constraints",
        "description",
        "message",
        "note",
        "notes",
        "preconditions",
        "problem",
        "query",
    ],
    *["question", "reply", "request", "steps", "story", "task", "text", "title", "topic", "when", "about"],
}
FIXED = {
    "schedule": "weekdays at 9",
    "share": 0.5,
    "answered": True,
    "found": {"hits": [], "verdict": "answer", "confidence": 0.5},
    "turns": [{"speaker": "user", "text": ALIKE}],
    "scope": "shop",
}
# Strings that name nothing of an owner's. Any other is taken for an id, so that a new one is tried as one.
NO_IDS = {*PROSE, *FIXED, "at", "due", "until", "since", "as_of", "file", "version", "parameters"}
KIND_OF_ID = {"goals": "goal", "intentions": "reminder", "routines": "routine", "gaps": "gap", "user": "trait"}


@dataclass
class Owner:
    """`word` is in all that they wrote. `names` holds an id or a name for each kind of thing."""

    token: str
    word: str
    names: dict = field(default_factory=dict)


def plant(served, name, word):
    owner = Owner(served.token(name), word)

    def call(call, /, **arguments):
        return served.call(owner.token, call, **arguments)

    names, session = owner.names, f"talk-of-{name}"
    for day in ("monday", "tuesday"):
        call("recall", query=f"Who signs our {word} invoices?", session=f"{day}-of-{name}")
    names["gap"] = call("gaps.list")[0]["id"]
    said = [f"I hate {word} in my salad.", f"We deploy the warehouse with the supplier {word}."]
    failed = {"tool_calls": [{"name": "Bash", "input": json.dumps({"command": f"deploy {word}"}), "id": "1"}]}
    turns = [
        *({"speaker": "user", "text": each} for each in said),
        {"speaker": "assistant", **failed},
        {"speaker": "tool", "tool_results": [{"output": f"no {word}", "ok": False, "call": "1"}]},
    ]
    names["session"], names["turn"] = session, call("record", session=session, turns=turns)["items"][0]
    first = call("remember", title=f"Priya {word.title()} is the supplier of the warehouse", key=f"key-of-{name}")
    second = call("remember", title=f"Never deploy the warehouse on {word} days", origin="agent")
    names |= {"memory": first["id"], "other": second["id"], "operation": first["operation"], "key": f"key-of-{name}"}
    call("link", source=first["id"], type="supports", target=second["id"])
    call("review.pin", id=first["id"])
    call("working.hold", session=session, text=f"The warehouse of {word} is being deployed")
    call("capture.exclude", session=f"private-{word}")
    names["goal"] = call("goals.add", title=f"Deploy the warehouse for {word}")["id"]
    names["reminder"] = call("intentions.add", text=f"Ring {word}", when="we deploy the warehouse")["id"]
    written = {"steps": [[f"Ask {word}", f"echo {word}"]], "check": "It is up"}
    skill = call("skills.write", name=f"deploy-{name}", description=f"Deploy the warehouse with {word}", **written)
    names |= {"skill": skill["name"], "skill's id": skill["id"]}
    names["routine"] = call("routines.suggest", what=f"Count the {word}", schedule="weekdays at 9")["id"]
    names["trait"] = call("user.traits")[0]["id"]
    names["entity"] = call("entities.find")[0]["id"]
    return owner


def exported(served, token):
    with zipfile.ZipFile(io.BytesIO(served.post(token, "export").content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def picture():
    image, file = Image.new("RGB", (150, 50), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((10, 12), "Disk full", "black", font_size=22)
    image.save(file, "PNG")
    return file.getvalue()


SKILL = b"---\nname: tidy\ndescription: Tidy the warehouse\n---\nSweep it.\n"
UPLOADS = {
    "import_from": (b"# The yard\n\nLorries park in the north yard.\n", "yard.md"),
    "skills.install": (SKILL, "SKILL.md"),
    "see": (picture(), "sign.png"),
}


class Api:
    """The calls of a running server, as its routes and its OpenAPI document give them."""

    def __init__(self, served):
        self.served, document = served, served.http.get("/openapi.json").json()
        self.schemas = document["components"]["schemas"]
        posted = [each.path for each in served.server.app.routes if "POST" in each.methods and each.path != "/mcp"]
        self.operations = {path.removeprefix(wire.PREFIX): document["paths"][path]["post"] for path in posted}

    def schema(self, call):
        body = self.operations[call]["requestBody"]["content"].get("application/json")
        return self.schemas[body["schema"]["$ref"].rpartition("/")[2]] if body else {"properties": {}}

    def arguments(self, call, owner):
        """Those that it needs, naming the owner's own things."""
        schema, subject = self.schema(call), call.rpartition(".")[0]
        given = {name: sound(name, schema["properties"][name], subject, owner) for name in schema.get("required", ())}
        return given | _ALSO.get(call, lambda _: {})(owner.names)

    def send(self, token, call, given, headers=None):
        if call not in UPLOADS:
            return self.served.post(token, call, headers, **given)
        content, name = UPLOADS[call]
        headers = {**bearer(token), **(headers or {})}
        return self.served.http.post(wire.PREFIX + call, content=content, params={"name": name}, headers=headers)


_ALSO = {
    "erase": lambda names: {"ids": [names["turn"]]},
    "read": lambda names: {"id": names["session"]},
    "project_scope": lambda _: {"name": "shop", "aliases": ["path:0123456789abcdef"]},
    "core.write": lambda _: {"name": "house"},
    "edit": lambda _: {"body": "It is so."},
    "review.correct": lambda _: {"body": "It is truly so."},
    "feedback": lambda names: {"helped": [names["memory"]]},
    "intentions.add": lambda _: {"at": "in 2 hours"},
    "capture.exclude": lambda _: {"scope": "private"},
    "capture.include": lambda _: {"scope": "private"},
}


def sound(name, schema, subject, owner):
    if "enum" in schema:
        return schema["enum"][0]
    if name in FIXED or schema.get("type") == "boolean":
        return FIXED.get(name, True)
    if name in PROSE:
        return [ALIKE] if schema.get("type") == "array" else ALIKE
    kinds = {"session": "session", "name": "skill", "skill": "skill", "what": "skill"}
    kinds |= dict.fromkeys(["target", "into", "second", "other"], "other")
    return owner.names["entity" if subject == "entities" else kinds.get(name) or KIND_OF_ID.get(subject, "memory")]


def naming(schema, value):
    """Each way in which arguments of this schema can name something."""
    for name, each in schema["properties"].items():
        kind = each["anyOf"][0] if "anyOf" in each else each
        if name == "links":
            yield {name: [{"type": "related", "target": value}] if kind["type"] == "array" else {value: "related"}}
        elif name in NO_IDS or "enum" in kind or "format" in kind:
            continue
        elif kind.get("type") == "string":
            yield {name: value}
        elif kind.get("items", {}).get("type") == "string":
            yield {name: [value]}


def mcp(served, token, method, **params):
    headers = {**bearer(token), "Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return served.http.post("/mcp", json=message, headers=headers).json()["result"]


def tool_calls(served, token):
    """Each tool with each of its actions: its name, its schema and its arguments."""
    for tool in mcp(served, token, "tools/list")["tools"]:
        schema = tool["inputSchema"]
        words = {name: ALIKE for name in ("query", "title", "text", "about") if name in schema["properties"]}
        words = {name: each for name, each in words.items() if "anyOf" not in schema["properties"][name]}
        given = words | dict.fromkeys({"confirm", "all_scopes"} & {*schema["properties"]}, True)
        ways = [
            {name: each} for name in schema.get("required", ()) for each in schema["properties"][name].get("enum", ())
        ]
        if tool["name"] == "recall":
            ways = [{}, {"budget": 300}, {"conversation": True}, {"research": True}]
        yield from ((tool["name"], schema, given | way) for way in ways or [{}])
