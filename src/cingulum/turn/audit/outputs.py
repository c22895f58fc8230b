"""Reads a command's output for signs of failure, which an exit status hides behind a pipe or `|| true`."""

from cingulum.turn.audit.lazy import Lazy

# Tools put their verdict at the end, and sometimes at the start.
HEAD, TAIL = 600, 2_400

_COLOUR = Lazy(r"\x1b\[[\d;]{0,20}m")
# A passing test may be named "gives up after 3 failures".
_TICKED = Lazy(r"[✓✔].*")
_FAILURE = Lazy(
    r"(?m)(?<![\w.=:/-])[1-9]\d{0,6} (?:(?:tests?|specs?|examples?|checks?) )?(?:failed|failing|failures?|errors?"
    r"|offenses?)\b(?![:=] ?\d)"
    r"|\b(?:failures|failed|errors|fail)(?:[:=] {0,5}|(?<=# fail) )[1-9]|^(?:--- )?fail(?:ed)?(?:[\s:!]|$)(?! *0)"
    r"|^not ok\b"
    r"|\bbuild fail(?:ed|ure)|result: failed|\bfailed to (?:compile|build|push|solve)|could not compile"
    r"|^npm (?:err!|error)"
    r"|^make\S{0,8} \*\*\*|! \[(?:remote )?rejected\]|^conflict \(|\b(?:upgrade|deploy|deployment|compilation"
    r"|migration) failed"
    r"|\berror ts\d|^\S{1,200}:\d+(?::\d+)?: (?:fatal )?error\b|\bexit(?:ed with)? (?:code|status):? [1-9]"
    r"|\tfail(?:ure)?\t"
)
# Passing tests print these too, so a passing summary outranks them.
_TROUBLE = Lazy(
    r"(?m)^(?:│ )?(?:error|fatal|panic)(?:\[\w+\])?[:!]|^traceback \(most|^[\w.]{0,60}(?:error|exception):"
    r"|command not found"
    r"|no such file or dir|connection refused|permission denied|segmentation fault|^curl: \(\d|crashloopbackoff"
    r"|imagepullbackoff"
    r"|\btimed out\b|active: (?:failed|inactive)|nothing to commit|no changes added to commit|no module named"
    r"|missing script"
    r"|\bhttp(?:/[\d.]+)? 5\d\d|\A\s{0,5}(?:5\d\d|000)\s{0,5}\Z|bad gateway|service unavailable|internal server error"
    r"|\"status\": ?\"(?:error|down|unhealthy|fail\w*|degraded)\"|(?:string|text) (?:to replace )?not found"
    r"|\(unhealthy\)"
)
_REFUSED = Lazy(r"\bhttp(?:/[\d.]+)? 4\d\d|\A\s{0,5}4\d\d\s{0,5}\Z|\b40\d (?:not found|forbidden|unauthorized)")
_PASSED = Lazy(
    r"(?m)(?<![\w.])[1-9]\d{0,6} (?:tests? )?(?:passed|passing)\b|^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))$"
    r"|^ran [1-9]\d* tests?"
    r"|\btests run: [1-9]|(?<![\w.])[1-9]\d{0,6} (?:examples|tests|runs|assertions), 0 failures|all tests passed"
    r"|\bpassed: +[1-9]"
)
_EMPTY = Lazy(
    r"no tests? (?:ran|found|to run|were found|files|executed|specified)|collected 0 items|\b(?:ran|running) 0 tests"
    r"|(?<![\d.])0 (?:passed|passing|examples|tests)\b|tests run: 0|:test no-source|tests are skipped"
    r"|\d (?:skipped|deselected) in "
)


def gist(output: str) -> str:
    if len(output) > HEAD + TAIL:
        output = f"{output[:HEAD]}\n{output[-TAIL:]}"
    return (_COLOUR.re.sub("", output) if "\x1b" in output else output).lower().replace("\r", "")


def shows_failure(text: str) -> bool:
    if "✓" in text or "✔" in text:
        text = _TICKED.re.sub("", text)
    return _FAILURE(text) or (_TROUBLE(text) and not _PASSED(text))


def shows_refusal(text: str) -> bool:
    """A 4xx answer: a failure, unless it is what the agent set out to see."""
    return _REFUSED(text)


def shows_passing_tests(text: str) -> bool:
    return _PASSED(text)


def shows_no_tests(text: str) -> bool:
    return _EMPTY(text) and not _PASSED(text)
