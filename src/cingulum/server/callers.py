"""Who is calling, which only the token decides, and what their role allows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import unquote

from cingulum.api import wire
from cingulum.api.calls import Call, Role, outranks
from cingulum.errors import Forbidden, InvalidInput
from cingulum.store.tokens import Token


@dataclass(frozen=True, slots=True)
class Caller:
    """`owner` is whose brain the call is for: the token's own, or one of its organisations."""

    token: Token
    role: Role
    owner: str
    origin: str
    scope: str

    @classmethod
    def of(cls, token: Token, headers: Mapping[str, str]) -> "Caller":
        role, owner = cast(Role, token.role), unquote(headers.get(wire.OWNER, "")) or token.owner
        if owner != token.owner and owner not in token.organisations:
            raise Forbidden(f"{wire.OWNER} must name one of this token's organisations")
        highest = "person" if outranks(role, "agent") else "agent"
        if (origin := headers.get(wire.ACTOR) or highest) not in ("person", "agent"):
            raise InvalidInput(f"{wire.ACTOR} must be person or agent")
        scope = unquote(headers.get(wire.SCOPE, ""))
        return cls(token, role, owner, highest if origin == "person" else origin, scope)

    @property
    def actor(self) -> str:
        """In an organisation it names the member, so that history says who, and a bare undo takes back only theirs."""
        if self.role == "reader":
            return "reader"
        return self.origin if self.owner == self.token.owner else f"{self.origin}:{self.token.owner}"

    @property
    def organisations(self) -> tuple[str, ...]:
        return self.token.organisations if self.owner == self.token.owner else ()

    def require(self, role: Role, what: str) -> None:
        if outranks(role, self.role):
            raise Forbidden(f"{what} needs a token with the role {role}, and this one's is {self.role}")

    def permitted(self, call: Call, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments, with the caller's origin where they name none."""
        self.require(call.role, call.name)
        if call.more:
            self.require(call.more(given), f"{call.name} with these arguments")
        if self.role == "reader" and call.name == "research":
            return {**given, "use_model": False}  # A model's use is metered, and paid for.
        if not call.origin:
            return dict(given)
        if (origin := given.get(call.origin, self.origin)) == "person":
            self.require("person", f"the {call.origin} {origin}")
        return {**given, call.origin: origin}
