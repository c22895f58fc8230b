"""How a page names its addresses."""

from collections.abc import Callable
from dataclasses import dataclass

from cingulum.web.visit import Answer, Visit


@dataclass(frozen=True, slots=True)
class Page:
    """A GET. It changes nothing, and the faculties learn nothing from it."""

    path: str
    handler: Callable[[Visit], Answer]


@dataclass(frozen=True, slots=True)
class Action:
    """A POST by a person. The body of an `upload` is the file, and its fields, such as `name`, are in the query."""

    path: str
    handler: Callable[[Visit], Answer]
    upload: bool = False
