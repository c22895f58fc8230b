"""JSON of a given shape: a schema that every provider takes, and the reading of what comes back."""

import json
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from cingulum.errors import InvalidInput, UnusableOutput

T = TypeVar("T")

_PLAIN = ("type", "enum", "description")
# A local server turns these into its grammar, which stops a small model from listing for ever. Anthropic refuses them.
_BOUNDS = ("minItems", "maxItems", "minimum", "maximum")
_ONLY_TOLD = ("minLength", "maxLength", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format")
_MOST_FAULTS = 3


def portable(schema: Mapping[str, Any], *, bounds: bool) -> dict[str, Any]:
    """The schema with no references, every property required and none extra. What is dropped is told in words."""
    kept = _PLAIN + (_BOUNDS if bounds else ())

    def rewrite(node: Mapping[str, Any], within: tuple[str, ...]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            if reference in within:
                raise InvalidInput("a model cannot be asked for a shape that contains itself")
            beside = {name: value for name, value in node.items() if name != "$ref"}
            return rewrite({**schema["$defs"][reference.rpartition("/")[2]], **beside}, (*within, reference))
        if "prefixItems" in node or (node.get("type") == "object" and "properties" not in node):
            raise InvalidInput("a model cannot be asked for a dict or a tuple of fixed length; name the fields")
        plain = {name: node[name] for name in kept if name in node}
        if told := [f"{name}: {node[name]}" for name in _BOUNDS + _ONLY_TOLD if name in node and name not in kept]:
            plain["description"] = f"{plain.get('description', '')} ({', '.join(told)})".lstrip()
        if "const" in node:
            plain["enum"] = [node["const"]]
        if choices := node.get("anyOf") or node.get("oneOf"):
            plain["anyOf"] = [rewrite(choice, within) for choice in choices]
        if "items" in node:
            plain["items"] = rewrite(node["items"], within)
        if "properties" in node:
            properties = {name: rewrite(each, within) for name, each in node["properties"].items()}
            plain |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return plain

    return rewrite(schema, ())


def with_schema(instructions: str, schema: Mapping[str, Any]) -> str:
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"{instructions}\n\nAnswer with one JSON object that fits this schema: {compact}".lstrip()


class Shape(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        try:
            self._adapter = TypeAdapter(kind)
            self.schema = self._adapter.json_schema()
        except PydanticUserError as error:
            raise InvalidInput(f"{kind!r} has no JSON schema") from error
        if portable(self.schema, bounds=True).get("type") != "object":
            raise InvalidInput("the shape must be a dataclass or a pydantic model")

    def read(self, text: str) -> T:
        """A server that ignores the schema may wrap the object in thinking, a code fence or a sentence."""
        if text.lstrip().startswith("<think>"):
            text = text.partition("</think>")[2]
        start = text.find("{")
        try:
            _, end = json.JSONDecoder().raw_decode(text, max(start, 0))
        except (ValueError, RecursionError):
            raise UnusableOutput("it is not JSON") from None
        # An object inside a list would pass for the whole answer, and lose the rest.
        if text[: max(start, 0)].rstrip().endswith("["):
            raise UnusableOutput("it is a list, not an object")
        try:
            return self._adapter.validate_json(text[max(start, 0) : end])
        except ValidationError as error:
            # Without the values, which may be private and would end up in a log.
            faults = [f"{'.'.join(map(str, each['loc'])) or 'it'}: {each['msg']}" for each in error.errors()]
            raise UnusableOutput(", ".join(faults[:_MOST_FAULTS])) from None
