"""What one message got for an answer."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from cingulum.records import Finding, Findings, Hit, Mode, Usage, Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """`memories` were put before the model. `sources` maps each [n] mark in `text` to what it cites.

    `verdict` is set for a question about the past. `notices` say what was degraded, removed or cut short.
    """

    text: str
    mode: Mode
    model: str
    usage: Usage
    memories: Sequence[Hit] = ()
    sources: dict[int, Hit] = field(default_factory=dict)
    verdict: Verdict | None = None
    notices: Sequence[str] = ()
    _audit: Future[Findings] = field(repr=False, compare=False)

    @property
    def findings(self) -> Sequence[Finding]:
        """What the audit made of it. The audit runs behind the reply, and this waits for it."""
        return self._audit.result()
