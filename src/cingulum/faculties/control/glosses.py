"""What commands and code do, in the words that a person would write a rule in."""

import re

# Each row: strings of which one must be in the lower-cased text (a quick test), a pattern, and what it means.
_Row = tuple[str, str, str]

_COMMANDS: list[_Row] = [
    ("push", r"\bpush\b.*\s(?:-\w*f\b|\+\w)", "force --force -f"),
    ("push", r"\bpush\b.*--force(?!-)", "-f"),
    ("push", r"\bpush\b.*(?:--force|\s-f\b|\s\+\w)", "rewrite history"),
    ("push", r"\bpush\b.*(?:--delete|\s:\w|\s-d\b)", "delete remote"),
    ("git", r"\bgit (?:rebase|filter-|commit.*--amend)", "rewrite history commit"),
    ("git", r"\bgit (?:add|commit)\b", "commit check stage git"),
    ("git", r"\bgit add (?:-a\b|--all|\.(?:\s|$))", "all -A --all"),
    ("git", r"\bgit (?:branch|tag) -d\b", "delete"),
    ("git", r"\bgit clean\b", "delete untracked"),
    ("git", r"\bgit (?:reset --hard|checkout (?:-- )?\.|restore)", "discard changes uncommitted"),
    ("commit verify", r"--no-verify|\bcommit\b.*\s-n\b", "--no-verify skip pre-commit hooks checks"),
    ("rm", r"\brm\b.*\s-(?:\w*r\w*f|\w*f\w*r|r -f|f -r)", "-rf recursive force"),
    ("-i", r"\b(?:sed|perl)\b.*\s-\w*i", "edit by hand manually in place"),
    (">", r"(?<![\d&=-])>>?\s*(?!/dev/null|&)[\w./~]", "write by hand manually"),
    ("vi nano tee", r"^(?:sudo )?(?:vim?|nano|tee)\b", "edit by hand manually"),
    ("kubectl", r"\bkubectl\b.*\b(?:edit|patch|scale|set|apply|delete)\b", "change by hand manually cluster resources"),
    ("kubectl helm", r"\bkubectl\b.*\bapply\b|\bhelm (?:upgrade|install)", "deploy"),
    ("|", r"\|\s*(?:sudo )?(?:ba|z)?sh\b", "pipe shell bash sh install remote internet"),
    (
        "npm yarn bun pip uv poetry cargo gem",
        r"\b(?:p?npm|yarn|bun|pip3?|uv|poetry|cargo|gem) (?:i|add|install) +(?:-\S+ +)*\w",
        "install dependency",
    ),
    ("pip3", r"pip3", "pip"),
    ("npx", r"\bnpx\b", "npm"),
    (
        "update latest -u",
        r"\b(?:p?npm|yarn|poetry|cargo|bundle|brew) update|@latest|install.* -u\b",
        "upgrade dependency",
    ),
    ("-g", r"\s-g\b", "global --global"),
    ("sudo", r"\bsudo\b", "root system global"),
    ("chmod", r"\bchmod\b", "permissions change"),
    ("777", r"777", "world writable"),
    ("curl", r"\bcurl\b.*\s(?:-\w*k\b|--insecure)", "disable tls verification --insecure -k"),
    ("down", r"\bdown\b.*\s(?:-v\b|--volumes)", "delete volumes -v --volumes"),
    ("docker", r"\bdocker\b", "container"),
    ("kill", r"\bp?kill(?:all)?\b", "process"),
    ("-9 kill", r"\s-(?:9|s?i?g?kill)\b", "force 9"),
    ("test jest", r"\b(?:pytest|jest|vitest)\b", "test suite"),
    ("test make", r"\bpytest\b.*\s-n ?\w|\bmake\b.*\s-j|--parallel", "parallel xdist"),
    ("snapshot -u", r"\b(?:jest|vitest|test)\b.*(?:\s-u\b|snapshot)", "update snapshots"),
    ("alembic prisma flyway", r"alembic (?:up|down)grade|prisma db push|flyway", "migrate database"),
    ("flush", r"\bflush(?:all|db)\b", "flush cache all"),
    ("bump", r"\bbump", "increase"),
    (" rb", r"\bs3 rb\b", "delete bucket"),
    ("install add", r"\b(?:install|add) .*\w(?:==|>=|@)\W?\d", "upgrade pin"),
    ("pr", r"\bpr\b", "pull request"),
    ("lint ruff flake8", r"eslint|pylint|flake8|ruff check", "linter"),
    ("pkill killall", r"pkill|killall", "kill name"),
    (" -p", r"\s-p ?[\d.:]+:\d", "expose port"),
    ("crontab", r"crontab -e", "edit by hand"),
    ("dropdb", r"dropdb", "drop database"),
    ("ssh", r"\bssh\b", "server host box machine connect"),
    ("psql mysql mongo", r"\b(?:psql|mysql|mongosh)\b", "sql query connect by hand manually"),
]
_CODE: list[_Row] = [
    (
        "verify unauthorized",
        r"verify\w*\s*[=:]\s*false|rejectunauthorized\W+(?:false|0)|skipverify\W+true",
        "disable tls verification check",
    ),
    ("false =0 off", r"[=:]\s*(?:false|off|0)\b", "disable"),
    ("true", r"[=:]\s*true\b", "enable"),
    (
        "except catch",
        r"except(?: (?:base)?exception)?(?: as \w+)?:|catch\s*(?:\(\w*\))?\s*\{\s*\}",
        "broad blanket generic exception",
    ),
    (
        "except catch",
        r"except[^\n]*:\s*pass\b|catch\s*(?:\(\w*\))?\s*\{\s*\}",
        "swallow silently ignore empty errors block",
    ),
    ("attempt tries", r"\b(?:for|while)\b[^\n]*(?:attempt|tries)", "retry loop"),
    ("settimeout waitfortimeout sleep", r"settimeout|waitfortimeout|sleep\(", "sleep fixed"),
    (
        "select insert update delete",
        r"\b(?:select\b[^\n]*\bfrom|insert into|update \w+ set|delete from)\b",
        "sql query rows table database",
    ),
    (
        "select insert update delete",
        r"""f["'](?:select|insert|update|delete)\b|\b(?:select|where)\b[^\n]*(?:\$\{|["'] ?\+)""",
        "sql string concatenation interpolation formatting",
    ),
    ("alter", r"\balter table\b", "schema database"),
    (
        "key secret token passw",
        r"""(?:key|secret|token|password)\w*["']?\s*[=:]\s*["'][^"'\s$]{6,}["']""",
        "hardcode secret api key commit source store",
    ),
    ("http", r"""["']https?://""", "hardcode url"),
    ("any", r":\s*any\b|\bas any\b|<any>", "anytype type typescript"),
    ("console. print(", r"console\.log|\bprint\(", "debug output"),
    ("now(", r"\bnow\(\)|utcnow\(", "naive local timestamp"),
    ("requests. axios fetch(", r"requests\.|axios|fetch\(", "http client api"),
    ("md5 sha", r"md5|sha-?\d", "hash"),
    ("style=", r"style=", "inline css"),
    ("*", r"(?:import|select) \*", "wildcard star"),
    ("export", r"export default", "default export"),
    (
        "noqa eslint- ts-ignore type:",
        r"noqa|eslint-disable|ts-ignore|type: ignore",
        "disable lint type errors warnings rules comment",
    ),
    ("gather promise.all pool", r"gather\(|promise\.all|poolexecutor", "parallel"),
    (
        "timeout limit size max worker memory pool",
        r"(?:timeout|pool|limit|size|max|workers|memory)\w*\W{1,4}\d",
        "increase",
    ),
    ("lock", r"package-lock|\.lock\b|-lock\.ya?ml", "lockfile"),
    (".github", r"\.github/workflows", "ci pipeline"),
    (".gen _pb2 .pb.", r"\.gen\.|_pb2|\.pb\.", "generated protobuf"),
    ("\t", r"(?m)^\t", "tabs indent"),
]


def _compiled(rows: list[_Row]) -> list[tuple[list[str], re.Pattern[str], str]]:
    return [(signs.split(" "), re.compile(pattern), meaning) for signs, pattern, meaning in rows]


_FOR_CODE = _compiled(_CODE)
_FOR_COMMANDS = _compiled(_COMMANDS) + _FOR_CODE


def gloss(text: str, is_command: bool) -> str:
    lowered = text.lower()
    return " ".join(
        meaning
        for signs, pattern, meaning in (_FOR_COMMANDS if is_command else _FOR_CODE)
        if any(sign in lowered for sign in signs) and pattern.search(lowered)
    )
