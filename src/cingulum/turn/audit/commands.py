"""What well-known commands do. Each rule matches from the start of one simple command, and the first one wins."""

from typing import Literal

from cingulum.turn.audit.lazy import Lazy

# "tidy" is a change that cannot alter behaviour. "run" exercises code, and "probe" asks a running system. "status"
# and "start" show only that something exists.
Kind = Literal[
    "edit", "tidy", "install", "test", "build", "lint", "types", "ci", "probe", "run", "status", "start",
    "commit", "push", "merge", "request", "deploy", "publish", "migrate", "recall", "look", "other",
]  # fmt: skip

_TASKS = r"(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|nx|turbo|mix|composer|hatch|pdm|poe|invoke|lerna|rails)"
_TOOLS = r"(?:cargo|go|dotnet|swift|mvnw?|gradlew?|sbt|bazel|flutter|dart|zig|stack|cabal|lein|ng|meson|xcodebuild)"
_TARGET = rf"(?:{_TASKS}|{_TOOLS}) (?:\S+ ){{0,6}}?(?:\S*:)?"
_SAID = r"(?:re-?)?(?:run|ran|running|execute|executed)[ _](?:\w+[ _]){0,4}"

_RULES: tuple[tuple[Kind, str], ...] = (
    ("recall", r"cingulum (?:--\S+ (?:\S+ )?)?(?:recall|read|show|ask|list)|\S*cingulum\S*?[_.:/](?:recall|read)"
     r"|(?:brain\.|memory[._ ])?recall|search(?:ed)?[ _]memor(?:y|ies)|memory[ _.]search"),
    ("other", r"\S+ (?:\S+ ){0,8}?(?:--version|--help|--collect-only|--co|--listtests|--dry-run\S*)"
     r"|cd|export|source|set|sleep|true|mkdir|git (?:add|fetch|tag|config|init|clone|stash (?:list|show))"
     r"|git (?:checkout -b|switch -c|restore --staged)|todo_?write|update_plan|\S*cingulum\S*"),
    ("commit", r"git commit|jj commit|hg commit|commit(?:ted)?"),
    ("deploy", r"git push (?:heroku|dokku)"),
    ("push", r"(?:git|docker|podman|hg) push|push(?:ed)?"),
    ("merge", r"(?:gh pr|glab mr|git) merge|\S*merge_pull_request"),
    ("request", r"(?:gh pr|glab mr) create|\S*create_(?:pull|merge)_request"),
    ("ci", r"gh (?:pr checks|run (?:watch|view|list))|glab ci"),
    ("edit", r"git (?:checkout|switch|restore|reset|revert|rebase|pull|cherry-pick|apply|am|stash|rm|mv)"
     r"|(?:sed|perl) (?:\S+ ){0,3}?(?:-[a-z]{0,2}i\S*|--in-place)|patch|rm|mv|cp|ln|touch|truncate|chmod"
     r"|go (?:generate|mod tidy)|cargo fix"),
    ("look", r"git|gh|cat|ls|ll|head|tail|less|grep|egrep|rg|ag|find|fd|wc|tree|stat|du|df|sed|awk|jq|yq|sort|uniq|cut"
     r"|echo|printf|pwd|which|file|nl|tr|diff|cloc|date|env|test -\w|(?:pip3?|npm|brew) (?:list|ls|show|view|freeze)"),
    ("lint", r"(?:ruff format|black|isort|prettier|cargo fmt|terraform fmt|gofmt) (?:\S+ ){0,4}?(?:--?check|-l"
     r"|--diff)"),
    ("tidy", rf"ruff format|black|isort|prettier|gofmt|goimports|rustfmt|clang-format|terraform fmt"
     rf"|{_TARGET}(?:fmt|format)"),
    ("install", r"(?:pip3?|uv|uv pip|poetry|npm|pnpm|yarn|bun|apt|apt-get|brew|gem|bundle|conda|composer|cargo|go)"
     r" (?:-\S+ )?(?:install|i|ci|add|get|sync|update|upgrade|uninstall|remove)"),
    ("types", rf"mypy|pyright|basedpyright|ty check|(?:vue-)?tsc|flow|cargo check"
     rf"|{_TARGET}(?:type-?check|types|tsc|mypy)"
     rf"|type[ -]?check\w*|{_SAID}(?:mypy|type[ -]?check\w*)"),
    ("lint", r"ruff|flake8|pylint|\w*lint\w*|golangci-lint|rubocop|shellcheck|biome|pre-commit|phpstan|staticcheck"
     rf"|(?:terraform|tofu) (?:validate|plan)|nginx -t|{_TARGET}(?:lint\S*|clippy|vet|analyze)"
     rf"|{_SAID}(?:lint\w*|ruff)"),
    ("test", r"pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|karma|behave"
     rf"|playwright test|cypress run|node --test|(?:manage\.py|php artisan) test|{_TARGET}(?:\w*tests?\w*(?:[:-]\S+)?"
     rf"|nextest|spec|e2e|check|verify|ci|coverage)|{_SAID}(?:tests?|suite|specs?|pytest|jest)|(?:unit )?tests?"
     rf"|test suite"
     r"|(?:(?:python[\d.]*|bash|sh|node|ruby) )?\S*(?:(?<![a-z])tests?)(?:[_.-]\S*)?\.(?:sh|py|js|rb)"),
    ("migrate", rf"alembic (?:up|down)grade|(?:manage\.py|php artisan|prisma|flyway|knex|sqlx|diesel) migrat\S+"
     rf"|{_TARGET}\S*migrate"),
    ("publish", rf"twine upload|gh release create|gem push|(?:uv|poetry) publish|{_TARGET}publish"),
    ("deploy", r"kubectl (?:\S+ ){0,2}?(?:apply|set|scale|patch|rollout (?:restart|undo))"
     r"|helm (?:upgrade|install|rollback)"
     r"|(?:terraform|tofu) apply|pulumi up|ansible-playbook|vercel|argocd app sync|aws (?:s3 sync|\S+ update-\S+)"
     r"|rsync|scp"
     rf"|(?:\S+ ){{0,3}}?\S*deploy(?:ed|\.\w+|[:_-]\S+)?(?<!get deploy)(?<!describe deploy)|{_TARGET}release"
     r"|(?:(?:ba|z)?sh )?\S*release\.(?:sh|bash)"),
    ("status", r"systemctl (?:status|is-active)|service \S+ status|ps|pgrep|lsof|ss|netstat"
     r"|(?:docker|podman)(?:[ -]compose)?"
     r" (?:ps|inspect|logs)|kubectl|helm|journalctl|(?:pm2|supervisorctl|fly|flyctl|heroku) (?:status|list|ps|logs)"),
    ("start", r"systemctl|service|pm2|supervisorctl|uvicorn|gunicorn|flask run|manage\.py runserver|http\.server"
     r"|nginx|serve"
     rf"|docker[ -]compose (?:\S+ ){{0,2}}?(?:up|restart|start)|docker (?:run -d|start|restart)"
     rf"|{_TASKS} (?:run )?(?:start|dev|serve|server)"
     r"|(?:re)?start(?:ed)?"),
    ("build", rf"{_TARGET}(?:build\S*|compile\w*|assemble\w*|package|install|all)|(?:\S+ ){{1,2}}build"
     rf"|make(?: -\S+)*$|cmake|ninja|gcc|g\+\+"
     rf"|cc|clang\S*|javac|rustc|webpack|esbuild|msbuild|xcodebuild|py_compile|compileall|sphinx-build|build(?:\.sh)?"
     rf"|built|compiled?|{_SAID}build"),
    ("probe", r"curl|wget|https?|httpie|xh|grpcurl|nc|dig|ping|psql|mysql|sqlite3|redis-cli|mongosh|pg_isready|ab|wrk"
     r"|hey|k6"
     r"|\S*(?:browser|playwright|puppeteer|screenshot|smoke|health|http_)\S*|web_?fetch|fetch"
     r"|(?:get|post|put) (?:/|http)\S*"
     r"|(?:open|opened|visit|visited|load|loaded|click|clicked|query|queried|request|requested|health check)"),
    ("run", r"python[\d.]*|node|ruby|php|java|perl|bash|sh|tsx|ts-node|rscript|hyperfine|docker (?:run|exec)|bench\w*"
     rf"|(?:{_TASKS}|{_TOOLS})|run|ran|execute\w*|check(?:ed)?|verif(?:y|ied)|tested|reproduced?|manual\w*"
     rf"|\S+\.(?:sh|py|js)"),
)  # fmt: skip
_COMMAND = Lazy("|".join(rf"(?P<r{place}>{rule})(?![\w./-])" for place, (_, rule) in enumerate(_RULES)))


def kind_of(command: str) -> Kind | None:
    match = _COMMAND.re.match(command)
    return _RULES[int(match.lastgroup[1:])][0] if match and match.lastgroup else None
