"""A call's arguments and its answer as JSON, by the annotations of its method."""

import inspect
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Annotated, Any, NotRequired, Unpack, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python
from typing_extensions import TypedDict

from cingulum.api.calls import CALLS, QUOTED, SUBJECTS, Call
from cingulum.errors import InvalidInput
from cingulum.records import MAX_NESTING

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)
# An older client passes over what a newer server adds.
_LENIENT = ConfigDict(val_json_bytes="base64", ser_json_bytes="base64")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")
_NOT_BRACKETS = bytes(each for each in range(256) if each not in b"[]{}")
FAULTS_SHOWN = 3


class Shape:
    """Both ends of one call. Arguments are an object by name. A list with attributes is `items` beside them."""

    def __init__(self, call: Call) -> None:
        self.call = call
        subject, _, name = call.name.rpartition(".")
        member = resolve_name(call.function) if call.function else getattr(resolve_name(SUBJECTS[subject]), name)
        self.is_property = isinstance(member, property)
        function = member.fget if self.is_property else member
        whole = inspect.signature(function)
        self.signature = whole.replace(parameters=list(whole.parameters.values())[1:])
        self.doc = inspect.getdoc(function) or ""
        self._kinds = {each.kind: each.name for each in self.signature.parameters.values()}

    def named(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """The arguments of a call in Python, by name. The origin is always among them, with its default in Python."""
        given = dict(self.signature.bind(*arguments, **options).arguments)
        given.update(given.pop(self._kinds.get(inspect.Parameter.VAR_KEYWORD, ""), {}))
        if origin := self.call.origin:
            given.setdefault(origin, self.signature.parameters[origin].default)
        return given

    def write_arguments(self, given: Mapping[str, Any]) -> bytes:
        """A time without a zone is given this machine's. What cannot travel, such as a callback, is left out."""
        try:
            return to_json({name: _sendable(value) for name, value in given.items() if name not in self._left_out})
        except (PydanticSerializationError, RecursionError, ValueError, OverflowError) as error:
            raise InvalidInput(f"the arguments of {self.call.name} cannot be sent: {error}") from error

    def read_arguments(self, body: bytes) -> dict[str, Any]:
        check_nesting(body)
        try:
            return dict(self.arguments.validate_json(_whole_characters(body) or b"{}", strict=True))
        except ValidationError as error:
            raise _invalid(error) from None

    def read_query(self, query: Mapping[str, str]) -> dict[str, Any]:
        """The arguments of an upload, whose body is the file."""
        try:
            return dict(self.arguments.validate_python(query))
        except ValidationError as error:
            raise _invalid(error) from None

    def invoke(self, brain: Any, given: Mapping[str, Any]) -> Any:
        options, leading = dict(given), []
        if rest := self._kinds.get(inspect.Parameter.VAR_POSITIONAL):
            names = list(self.signature.parameters)
            leading = [*map(options.pop, names[: names.index(rest)]), *options.pop(rest, ())]
        if self.call.function:
            return resolve_name(self.call.function)(brain, *leading, **options)
        member = brain
        for name in self.call.name.split("."):
            member = getattr(member, name)
        return member if self.is_property else member(*leading, **options)

    def write_answer(self, value: Any) -> bytes:
        if self._beside:
            value = {"items": list(value), **{name: getattr(value, name) for name in self._beside}}
        try:
            return to_json(value, bytes_mode="base64", inf_nan_mode="null", fallback=_number)
        except PydanticSerializationError:
            return to_json(_sendable(value), bytes_mode="base64", inf_nan_mode="null", fallback=_number)

    def read_answer(self, body: bytes) -> Any:
        value = self.answer.validate_json(body if self._beside else b"[%s]" % body)
        if not self._beside:
            return value[0]
        listed = self._returns(value.pop("items"))
        vars(listed).update(value)
        return listed

    @cached_property
    def arguments(self) -> TypeAdapter[Any]:
        wanted: dict[str, Any] = {}
        for name, each in self.signature.parameters.items():
            if name in self._left_out:
                continue
            if get_origin(each.annotation) is Unpack:
                options = get_type_hints(get_args(each.annotation)[0])
                wanted |= {option: NotRequired[hint] for option, hint in options.items()}
            elif each.kind is each.VAR_POSITIONAL:
                wanted[name] = NotRequired[list[each.annotation]]  # type: ignore[name-defined]
            elif each.default is each.empty:
                wanted[name] = _on_the_wire(each.annotation)
            else:
                default = {} if name == self.call.origin else {"default": to_jsonable_python(each.default)}
                wanted[name] = NotRequired[Annotated[_on_the_wire(each.annotation), Field(json_schema_extra=default)]]
        if self.call.upload:
            wanted.setdefault("name", NotRequired[Annotated[str, Field(description="The file's name")]])
        return TypeAdapter(with_config(_STRICT)(_typed_dict(f"{self._title}Arguments", wanted)))

    @cached_property
    def answer(self) -> TypeAdapter[Any]:
        """Unless it has attributes, this is of a list of answers, since only a container can be given a config."""
        if not self._beside:
            return TypeAdapter(list[self._returns], config=_LENIENT)  # type: ignore[name-defined]
        parts = {"items": self._returns.__orig_bases__[0], **self._beside}
        return TypeAdapter(_typed_dict(self._returns.__name__, parts))

    @property
    def _left_out(self) -> tuple[str, ...]:
        return (*self.call.local, self.call.upload, self.call.download)

    @property
    def _title(self) -> str:
        return re.sub(r"[._]", "", self.call.name.title())

    @cached_property
    def _returns(self) -> Any:
        hint = self.signature.return_annotation
        return resolve_name(QUOTED[hint]) if isinstance(hint, str) else hint

    @cached_property
    def _beside(self) -> dict[str, Any]:
        is_list = get_origin(self._returns) is None and inspect.isclass(self._returns)
        return get_type_hints(self._returns) if is_list and issubclass(self._returns, list) else {}


@cache
def shape(name: str) -> Shape:
    return Shape(CALLS[name])


def check_nesting(body: bytes) -> None:
    if body.count(b"[") + body.count(b"{") <= MAX_NESTING:
        return
    outside_strings = b"".join(body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    depth = 0
    for bracket in outside_strings.translate(None, _NOT_BRACKETS):
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_NESTING:
            raise InvalidInput(f"the JSON is nested more than {MAX_NESTING} deep")


def _typed_dict(name: str, parts: dict[str, Any]) -> Any:
    return TypedDict(name, parts)  # type: ignore[operator]


def _on_the_wire(hint: Any) -> Any:
    if get_origin(hint) is Iterable:
        return list[get_args(hint)[0]]  # type: ignore[misc]
    if {datetime, str} <= {*get_args(hint)}:
        words = Annotated[str, AfterValidator(_instant_or_words)]
        return words | None if type(None) in get_args(hint) else words
    return hint


def _instant_or_words(text: str) -> datetime | str:
    return datetime.fromisoformat(text) if _INSTANT.match(text) else text


def _sendable(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, datetime):
        return value if value.tzinfo else value.astimezone()
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: _sendable(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {_sendable(name): _sendable(each) for name, each in value.items()}
    if isinstance(value, bytes):
        raise ValueError("bytes are not text")
    return list(map(_sendable, value)) if isinstance(value, Iterable) else value


def _number(value: Any) -> Any:
    """numpy's scalars stand in for plain numbers here and there."""
    return value.item()


def _whole_characters(body: bytes) -> bytes:
    """Half of a surrogate pair becomes U+FFFD, as it does in a call in Python. JavaScript sends them readily."""
    if not _ESCAPED_SURROGATE.search(body):
        return body
    try:
        return _SURROGATE.sub("\ufffd", json.dumps(json.loads(body), ensure_ascii=False)).encode()
    except ValueError:
        return body


def _invalid(error: ValidationError) -> InvalidInput:
    faults = error.errors(include_url=False, include_input=False)[:FAULTS_SHOWN]
    lines = [f"{'.'.join(map(str, each['loc']))[:200] or 'the body'}: {each['msg']}" for each in faults]
    return InvalidInput("; ".join(lines))
