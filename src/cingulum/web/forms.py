"""Reading a form, and checking that it was sent from our own page."""

import hmac
from urllib.parse import parse_qsl, urlsplit

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request

from cingulum.errors import Forbidden, InvalidInput
from cingulum.serving import limits
from cingulum.web.visit import Visitor

Fields = ImmutableMultiDict[str, str]
MOST_FIELDS = 5000


async def read(request: Request) -> Fields:
    try:
        text = (await limits.body(request)).decode()
        return Fields(parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=MOST_FIELDS))
    except ValueError as error:
        if isinstance(error, InvalidInput):
            raise
        raise InvalidInput(f"a form is UTF-8, with at most {MOST_FIELDS} fields") from error


def check_origin(request: Request) -> None:
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site == "same-origin"
    else:  # Browsers send that header only over https and to loopback.
        origin = request.headers.get("origin")
        is_ours = origin is None or origin.partition("://")[2].lower() == request.headers.get("host", "").lower()
    if not is_ours:
        raise Forbidden("that request came from another site, and nothing was changed")


def check(request: Request, form: Fields, visitor: Visitor) -> None:
    check_origin(request)
    given = request.headers.get("x-csrf") or form.get("csrf", "")
    if not hmac.compare_digest(given.encode(), visitor.csrf.encode()):
        raise Forbidden("that form is out of date, and nothing was changed; go back and reload the page")


def came_from(form: Fields) -> str:
    """The page that the form was on. It is only ever put after the base, so it cannot lead to another site."""
    back = form.get("back", "")
    try:
        is_ours = (
            back.startswith("/")
            and back.isprintable()
            and "\\" not in back
            and not urlsplit(back).netloc
            and "/." not in urlsplit(back).path
        )
    except ValueError:
        is_ours = False
    return back if is_ours else "/"
