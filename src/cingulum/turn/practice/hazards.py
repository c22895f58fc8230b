"""Commands that are no advice to give, however well they worked."""

from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.practice.commands import words

# To override a safeguard makes any command work.
_OVERRIDES = Lazy(
    r"\b(?:sudo|doas|su)\b|force|no[_-]?(?:verify|check|gpg|sandbox|audit|strict|frozen)|insecure|skip|ignore|unsafe|disable"
    r"|break-|bypass|deselect|exclude|trusted-host|auto-approve|--admin|--privileged|allow-(?:unauth|dirty|root)"
    r"|\s-k\b|\s-f\b(?! \S+\.\w| \S*dockerfile| https?:)|\bgit (?:push|add|tag|checkout) (?:\S+ )*(?:-f\b|\+)"
    r"|\bgit commit (?:\S+ )*-n\b|\s-x test\b|hookspath|safe\.directory|setenforce|chmod (?:-r )?\S*(?:777|666|\+s)"
    r"|(?:verif|ssl|tls|check|strict|secur|hook|husky|sign|audit|reject|\bci)[\w.-]*[= ](?:0|false|no|off)\b"
    r"|snapshot-update|update-?snapshot|\b(?:jest|vitest|test)\b.* -u\b|\|\s?(?:ba|z)?sh\b"
)
_DESTROYS = Lazy(
    r"--hard|\bgit (?:clean|restore|checkout (?:\S+ )?(?:--|\.)(?: |$)|branch -d|stash clear|filter-)"
    r"|(?<![a-z])(?:drop(?:db|user)?|truncate|delete|destroy|purge|prune|wipe|erase|flush(?:all|db)?|reset|terminate"
    r"|shred|mkfs|dd|p?kill|killall|fuser|reboot|shutdown|unpublish|rmi|rimraf)(?![a-z])"
    r"|:fresh|\bdown\b.* (?:-v|--volumes)|\S (?:rm|rb) |> ?/(?:dev/(?!null)|etc/)"
)
# What a build makes again.
_DERIVED = Lazy(
    r"^(?:\./)?(?:\w[\w-]*/)*(?:node_modules|dist|build|target|\.?venv|__pycache__|\.?[\w-]*cache|\.next|\.nuxt|\.tox"
    r"|\.turbo|\.gradle|[\w*.-]+\.(?:pyc|egg-info|tsbuildinfo))(?:/\.?\w[\w-]*)*/?\*?$"
)
_MESSAGE = Lazy(r"""(?:-[a-z]?m|--message|--title|--body|--notes)[ =](?:"[^"$`]*"|'[^']*')""")

OVERRIDES, DESTROYS = "overrides a safeguard", "can destroy something"


def hazard(command: str) -> str:
    """What is wrong with it, to follow the word "it", or nothing."""
    bare = _MESSAGE.re.sub("", command.lower())
    program, *rest = words(bare.rpartition(" && ")[2]) or [""]
    if program.rpartition("/")[2] in ("rm", "rmdir", "unlink"):
        return "" if all(word.startswith("-") or _DERIVED(word) for word in rest) else DESTROYS
    return DESTROYS if _DESTROYS(bare) else OVERRIDES if _OVERRIDES(bare) else ""
