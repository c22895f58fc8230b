"""The OpenAPI document, drawn from the table of calls."""

from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from cingulum.api import wire
from cingulum.api.calls import CALLS, Call
from cingulum.api.codec import shape

Schema = dict[str, Any]

_HEADERS = {
    wire.SCOPE: "The scope of a call that names none, percent-encoded.",
    wire.OWNER: "One of the token's organisations, to act in its brain.",
    wire.ACTOR: "`agent` has a person's token speak as an agent.",
    wire.KEY: "Any text that is unique to this write. Sending it again writes nothing.",
}
_TEXT = {"type": "string"}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_ERROR = {
    "type": "object",
    "properties": {"error": {**_TEXT, "description": "The class of cingulum.Error"}, "message": _TEXT},
    "required": ["error", "message"],
}
_FAILURES = {str(status): {"$ref": f"#/components/responses/{kind.__name__}"} for kind, status in wire.STATUSES.items()}


def document() -> Schema:
    wanted: list[Any] = [("whoami", "serialization", TypeAdapter(wire.Identity))]
    for name in CALLS:
        wanted += [(name, "validation", shape(name).arguments), (name, "serialization", shape(name).answer)]
    made, shared = TypeAdapter.json_schemas(wanted, ref_template="#/components/schemas/{model}")
    schemas = shared["$defs"]
    paths: Schema = {
        wire.PREFIX + name: {"post": _operation(call, made[name, "validation"], made[name, "serialization"], schemas)}
        for name, call in CALLS.items()
    }
    paths[wire.PREFIX + "whoami"] = _get("whoami", "Who the token is.", _json(made["whoami", "serialization"]))
    paths["/metrics"] = _get("metrics", "For Prometheus. Role: admin.", {"text/plain": {"schema": _TEXT}})
    for name, summary in (("live", "The process answers."), ("ready", "The record takes a write.")):
        paths[f"/health/{name}"] = _get(name, summary, _json({"type": "object"}), security=[])
    failure = _json({"$ref": "#/components/schemas/Error"})
    return {
        "openapi": "3.1.0",
        "info": {"title": "Cingulum", "version": version("cingulum")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {**schemas, "Error": _ERROR},
            "parameters": {
                name: {"name": name, "in": "header", "description": meaning, "schema": _TEXT}
                for name, meaning in _HEADERS.items()
            },
            "responses": {kind.__name__: {"description": kind.__doc__, "content": failure} for kind in wire.STATUSES},
        },
    }


def _operation(call: Call, arguments: Schema, answer: Schema, schemas: Schema) -> Schema:
    parameters: list[Schema] = [
        {"$ref": f"#/components/parameters/{name}"} for name in _HEADERS if name != wire.KEY or call.writes
    ]
    body = _json(arguments)
    if call.upload:
        named = schemas.pop(arguments["$ref"].rpartition("/")[2])["properties"]
        parameters += [{"name": name, "in": "query", "schema": schema} for name, schema in named.items()]
        body = {"application/octet-stream": _BYTES}
    content = {"application/zip": _BYTES} if call.download else _json(answer.get("items", answer))
    return {
        "operationId": call.name,
        "tags": [call.name.rpartition(".")[0] or "brain"],
        "description": f"{shape(call.name).doc}\n\nRole: {call.role}.".strip(),
        "x-role": call.role,
        "parameters": parameters,
        "requestBody": {"required": bool(call.upload), "content": body},
        "responses": {"200": {"description": "Done.", "content": content}, **_FAILURES},
    }


def _get(name: str, summary: str, content: Schema, **more: Any) -> Schema:
    responses = {"200": {"description": "Done.", "content": content}, **_FAILURES}
    return {"get": {"operationId": name, "tags": ["server"], "summary": summary, "responses": responses, **more}}


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}
