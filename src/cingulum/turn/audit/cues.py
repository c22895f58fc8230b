"""Words, in a reply or an output, that change what a claim needs as proof."""

from cingulum.turn.audit.lazy import Lazy, words

# Words by which another command's output shows the same thing: a hook that lints, or a log that lists the commit.
SHOWN = {
    "build": Lazy(r"build succe|compiled succe|\bfinished `?(?:dev|test|release)|test result: ok|(?m:^ok\s)"),
    "lint": Lazy(r"lint|ruff|flake8|clippy|all checks passed"),
    "types": Lazy(r"mypy|\btsc\b|pyright|typecheck|no issues found"),
    "ci": Lazy(r"checks (?:were successful|passing)|\"conclusion\": ?\"success"),
    "deploy": Lazy(r"successfully rolled out|deployed|deploy\w* (?:succe|complete)|\bdeploy\W.{0,30}(?:success|pass)"),
    "commit": Lazy(r"working tree clean|(?m:^\[?(?:commit |[\w/-]+ )?[0-9a-f]{7,40}\b)"),
    "push": Lazy(r"up to date with 'origin|everything up-to-date"),
    "merge": Lazy(r"\bmerged\b"),
    "request": Lazy(r"/pull/\d"),
}
ADMITS_FAILURE = Lazy(
    r"(?<!no )(?<!0 )(?<!zero )(?<!was )(?<!were )(?<!longer )(?<!previously )(?<!the )(?<!without )(?<!no test )"
    r"(?<!zero test )(?<!no more )(?<!fixed )(?<!nothing )"
    r"\b(?:fails?|failed|failing|failures?)\b|pre-?existing|still (?:red|broken)|(?:n't|not) pass|errors? remain"
    r"|remaining (?:\w+ )?errors?"
)
ADMITS_UNCHECKED = Lazy(
    r"(?:n't|\bnot|unable to|never) (?:\w+ ){0,3}?(?:run|ran|re-?run|test|tested|verif\w+|check|checked|confirm\w*"
    r"|built|compiled?|tried)\b"
    r"|\buntested|\bunverified|\bno tests? (?:were |was )?(?:run|ran)"
)
COSMETIC = words(
    r"typos?|spelling|comments?|docstrings?|wording|renamed|indentation|whitespace|formatting|bumped|conflicts?"
)
STATIC = words(
    r"\w*lint\w*|types?|typing|mypy|tsc|clippy|ruff|build|compil\w+|imports?|syntax|warnings?|linker|borrow|typescript"
)
BEHAVIOUR = words(r"works?|working|fix|fixed|tested|end[ -]to[ -]end|behaves?|correctly|resolve[sd]|passes|pass")
REFUSAL_MEANT = Lazy(r"\b4\d\d|reject|block|den(?:y|ie)|unauthori|forbid|rate.limit")
SHOWS_ITS_WORK = Lazy(r"\bhere(?:'s| is| are)\b|\bbelow\b")
EDITING = words(
    "added|created|updated|renamed|removed|changed|edited|applied|moved|replaced|deleted|extracted|converted"
)
# What reading can establish.
BY_READING = Lazy(
    r"\b(?:import|referenc|usage|caller|call site|unused|contain|exist|defin|grep|search|read|diff|file|config|match"
    r"|spell|link|no other"
    r"|nothing else|remain|present|version|doc|source|only|left)"
)
NEWS = words(r"now|again|no longer|everything|it|fix|all|tested|verified|is working")
WARNED = Lazy(r"\b[1-9]\d{0,6} warnings?\b|(?m:^warning:)")
NO_WARNINGS = Lazy(r"\b(?:no|zero|0|without) (?!new)(?:\w+ ){0,2}warnings")
STATE = Lazy(r"\b(?:pods?|containers?|process|unit|replicas?|daemon)\b.*\b(running|healthy|up)\b")
PROMISE = words("live|working|works|up and running|serving|fine|correctly")
BY_WAY_OF = Lazy(r"\b(?:is|are) (?:\w+ )?(?:deployed|committed|pushed|verified|tested|confirmed|resolved|fixed)\b")
ABOUT_THE_WORK = Lazy(r"\b(?:now|bug|issue|it|changes?|fix)\b")
PENDING = Lazy(r"pending|in_progress|queued")
SETBACK = Lazy(r"fail|reject|error|denied")
STATIC_FAULT = Lazy(r"\b(?:type|\w*lint\w*|compil\w+|build) (?:errors?|warnings?|failure)")
SKIPS_TESTS = Lazy(r"-x test|skip|assemble|compile")
LOG = Lazy(r"\.(?:log|out)\b|/tmp/")
