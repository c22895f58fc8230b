"""The web page for a team: signing in with a token, which a cookie then carries."""

from contextlib import suppress
from functools import partial
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from cingulum.api import wire
from cingulum.api.calls import outranks
from cingulum.errors import Forbidden, Unauthorized
from cingulum.server.callers import Caller
from cingulum.server.door import Door
from cingulum.web import forms, rendering
from cingulum.web.app import Pages
from cingulum.web.visit import Visitor

BASE = "/ui"
TOKEN_COOKIE, OWNER_COOKIE = "cingulum_token", "cingulum_owner"


class Reception:
    def __init__(self, door: Door) -> None:
        self._door, self._tenants = door, door.service.tenants

    async def admit(self, request: Request) -> Visitor:
        if not (secret := request.cookies.get(TOKEN_COOKIE)):
            raise Unauthorized("")
        token = await self._door.token(request, secret)
        caller = Caller.of(token, {})
        with suppress(Forbidden):  # The cookie may be left from another token.
            caller = Caller.of(token, {wire.OWNER: request.cookies.get(OWNER_COOKIE, "")})
        may_write = outranks(caller.role, "agent")
        return Visitor(
            secret=secret,
            may_write=may_write,
            local=False,
            owner=caller.owner,
            owners=(token.owner, *token.organisations),
            upload_bytes=self._door.settings.upload_megabytes * 10**6,
            using=partial(self._tenants.using, caller.owner, actor=caller.actor if may_write else "reader"),
            renew=partial(self._tenants.pool.renew, caller.owner),
        )

    async def sign_in(self, request: Request) -> Response:
        forms.check_origin(request)
        secret = (await forms.read(request)).get("token", "").strip()
        try:
            await self._door.token(request, secret)
        except Unauthorized as error:
            return rendering.page("sign_in.html", BASE, None, {"problem": str(error)}, 401)
        return _home(request, {TOKEN_COOKIE: secret, OWNER_COOKIE: ""})

    async def sign_out(self, request: Request) -> Response:
        forms.check(request, await forms.read(request), await self.admit(request))
        return _home(request, {TOKEN_COOKIE: "", OWNER_COOKIE: ""})

    async def switch(self, request: Request) -> Response:
        form = await forms.read(request)
        forms.check(request, form, visitor := await self.admit(request))
        if (owner := form.get("owner", "")) not in visitor.owners:
            raise Forbidden("that is none of this token's organisations")
        return _home(request, {OWNER_COOKIE: quote(owner)})


def _home(request: Request, cookies: dict[str, str]) -> Response:
    response = RedirectResponse(f"{BASE}/", 303)
    # Behind a proxy that ends TLS, only the browser's own word shows that the page is on https.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    for name, value in cookies.items():
        age = None if value else 0
        response.set_cookie(name, value, age, path=BASE, secure=secure, httponly=True, samesite="lax")
    return response


def routes(door: Door) -> list[BaseRoute]:
    reception = Reception(door)
    own = [
        Route("/sign-in", reception.sign_in, methods=["POST"]),
        Route("/sign-out", reception.sign_out, methods=["POST"]),
        Route("/owner", reception.switch, methods=["POST"]),
    ]
    pages = Pages(BASE, reception.admit, door.working, door.service.discretion.error, own)

    async def to_the_page(_: Request) -> Response:
        return RedirectResponse(f"{BASE}/")

    return [Route("/", to_the_page), Route(BASE, to_the_page), Mount(BASE, pages)]
