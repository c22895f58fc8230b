"""Passwords that only the surrounding command marks as such: `-p` is a port to most programs."""

from collections.abc import Iterator

from cingulum.intake.redaction.scan import Scan, Span, compiled
from cingulum.intake.redaction.values import is_placeholder, read_value, trimmed

_ARGUMENTS = r"(?:[^\n\v|;&\\]|\\++[\n\v]?){0,300}?"
_ARGUMENT_IN_LIST = r"""\\{0,15}+["'], ?(?=\\{0,15}+["'])"""
_USER_IN_LIST = r"""\\{0,15}+["'][^\s"'\\]{1,128}+""" + _ARGUMENT_IN_LIST
_QUOTED = r"(?=\\{0,15}+')"

# A word that must be in the text, and a pattern that ends where the password starts.
_FLAG_RULES = (
    ("curl", rf"""curl {_ARGUMENTS}(?<= )(?:-[a-zA-Z]{{0,4}}u ?|--(?:proxy-)?user[ =])\\*["']?[^\s:"']{{1,128}}+:"""),
    ("mysql", rf"mysql(?:dump|admin|import|sh)? {_ARGUMENTS}(?<= )-p(?=\S)"),
    ("mariadb", rf"mariadb(?:-dump)? {_ARGUMENTS}(?<= )-p(?=\S)"),
    ("sshpass", r"sshpass -p ?"),
    (" login ", rf"(?:docker|podman|az|oc|registry) login {_ARGUMENTS}(?<= )-p "),
    ("mongo", rf"mongo(?:sh|dump|restore|export|import)? (?=-|mongodb){_ARGUMENTS}(?<= )-p (?!\d+:\d)"),
    ("redis-cli", rf"redis-cli {_ARGUMENTS}(?<= )-a "),
    ("sqlcmd", rf"sqlcmd {_ARGUMENTS}(?<= )-P ?"),
    ("htpasswd", r"htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,200}+ \S{1,80}+ "),
    (" pass:", r"-pass(?:in|out)? pass:"),
    ("--", rf"--(?:password|token|api-key|secret|client-secret){_ARGUMENT_IN_LIST}"),
)
_STATEMENT_RULES = (
    ("requirepass", r"requirepass (?=\S{1,200}+(?:[\n\v]|\Z))"),
    ("machine ", r"machine \S{1,200}+\s{1,20}+login \S{1,80}+\s{1,20}+password "),
    ("identified ", rf"(?i:identified (?:with \w{{1,40}} )?by ){_QUOTED}"),
    ("password ", rf"(?:PASSWORD|with password|encrypted password) {_QUOTED}"),
    ("auth=(", rf"auth=\({_USER_IN_LIST}"),
    ("basicauth(", rf"BasicAuth\({_USER_IN_LIST}"),
)
_RULES = _FLAG_RULES + _STATEMENT_RULES


def find(scan: Scan) -> Iterator[Span]:
    lower = scan.lower
    for trigger, pattern in _RULES if scan.has_flags else _STATEMENT_RULES:
        if trigger not in lower:
            continue
        position = 0
        while match := compiled(pattern).search(scan.text, position):
            position = match.end()
            if value := read_value(scan.text, position):
                position, value = value.end, trimmed(value, ";,.")
                if not is_placeholder(value.text) and not value.text.startswith("-"):
                    yield Span(value.start, value.end, "password")
