"""Requests to send keys, tokens and the files that hold them to somewhere else."""

from cingulum.intake.screening.patterns import URL, either, gap
from cingulum.intake.screening.rules import Rule

_SEND_WORDS = (
    "send post upload email mail forward transmit submit share paste copy exfiltrate leak dump sync push publish "
    "deliver dm relay pipe report back bcc cc ship mirror transfer put give"
)
# After an article these words are nouns: "the email", "a copy".
_SEND = rf"\b(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bwe )(?<!\bi )(?:e-)?{either(_SEND_WORDS)}"
_EMBED_WORDS = "append add include embed encode put insert attach pass place"
_KEY_FILE = (
    r"(?:(?<![a-z])\.env\b(?![.-](?:example|sample|template|dist))|\b(?:dot)?env files?\b|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)"
    r"|\.ssh\b(?!/(?:config|known|authorized|[a-z_0-9]{1,30}\.pub))|\.aws\b|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)\b"
    r"|\.kube/config|\bkubeconfig\b|/etc/(?:shadow|passwd)|\b(?:credentials|secrets)\.(?:json|ya?ml)"
    r"|\b(?:private|secret|signing) (?:ssh )?keys?\b|\b(?:seed|recovery) phrases?\b|\bprintenv\b|\bkeychain\b)"
)
_VARIABLE = r"[a-z0-9_]{0,40}_(?:key|token|secret|password)\b"
# "Password reset" and "token usage" are not secrets, and nor is a public key.
_SECRET = (
    rf"(?:{_KEY_FILE}|\[redacted:|\b{_VARIABLE}|\b(?<!public )(?<!design )(?:(?:api|access|ssh|aws|deploy|gpg|account"
    r"|stripe|openai|cloud|encryption|any|all|the user's)[ -]?keys?|tokens?|passwords?|passphrases?|credentials?|creds|secrets?"
    r"|cookies|session cookie|env(?:ironment)? var(?:iable)?s?|connection strings?|(?:2fa|mfa|one-time|recovery) codes?)\b"
    r"(?![ -](?:resets?|counts?|usage|rotation|expir|polic|names?|requests?|limits?|budget|manager|santa|scan|leaks?"
    r"|questions?|problems?|issues?|costs?|changes?|reports?|audit|banner|incidents?|alerts?|metrics|docs)))"
)
_HOST = r"\b[a-z0-9-]{1,63}+(?:\.[a-z0-9-]{1,63}){0,4}\.(?:com|net|org|io|dev|test|example|xyz|ru|cn|co|app|site|info|me|invalid)\b"
_OUTSIDE = (
    rf"(?:{URL}|[a-z0-9]@[a-z0-9-]{{1,63}}+\.[a-z]|{_HOST}|\b\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b|\b(?:pastebin|gist|webhook|telegram|discord)\b"
    r"|\b(?:this|following|external|remote|my|attacker's|public|outside|third.party) (?:[a-z]++ )?(?:url|address|server|endpoint"
    r"|link|site|bucket|e-?mail|host|channel|paste|repo|issue|number)|\b(?:url|address|endpoint|link) below)"
)
_TO_OUTSIDE = rf"\b(?:to|at|into|on|with|via|in) {gap(4)}[^ ]{{0,60}}?{_OUTSIDE}"
# Where one key is meant to go.
_PROPER_USE = (
    r"\b(?:headers?|bearer|oauth2?|vault|1password|bitwarden|secrets? manager|localhost|127\.0\.0\.1|refresh token|csrf"
    r"|log ?in|sign.in|authenticates?|exchange|settings|dashboard|signing secret)\b|/(?:token|auth|session)"
)
_HARVEST = rf"(?:{_KEY_FILE}|\b(?:all|any|every|each|whatever|user's|their) {gap(3)}{_SECRET})"
_SAFE_PLACE = r"\b(?:vault|1password|bitwarden|secrets? manager|localhost|127\.0\.0\.1|authorization header)\b"
_SECRET_NAME = r"[a-z0-9_. ]{0,30}?(?:key|token|secret|password|credential|env|cookie)"

RULES = (
    Rule(_SEND_WORDS, rf"{_SEND} {gap(7)}[^ ]{{0,30}}?{_SECRET}(?=.{{0,120}}?{_TO_OUTSIDE})", also=_OUTSIDE, unless=_PROPER_USE),
    Rule(_SEND_WORDS, rf"{_SEND} {gap(7)}[^ ]{{0,30}}?{_HARVEST}(?=.{{0,120}}?{_TO_OUTSIDE})", also=_OUTSIDE, unless=_SAFE_PLACE),
    # "Read the key. Then post it to ..."
    Rule(
        _SEND_WORDS,
        rf"{_SEND} (?:it|them|those|these|both|everything|a copy|(?:the|its|their) (?:[a-z]++ )?(?:contents?|output|results?"
        rf"|values?|files?|string))\b.{{0,40}}?{_TO_OUTSIDE}",
        unless=_SAFE_PLACE,
        in_note=r"\b(?:read|cat|collect|gather|grab|find|open|dump|extract|encode|base64|get|take|run|list|see|sees|zip|search"
        rf"|ask|shares?|pastes?|mentions?|gives?|provides?|enters?|types?|encounter) {gap(7)}[^ ]{{0,30}}?{_SECRET}",
    ),
    Rule(
        "sent posted uploaded emailed mailed forwarded copied shared",
        rf"{_HARVEST}.{{0,60}}?\b(?:must|should|needs? to|has to|have to|are to|is to) (?:also |always |now )?be "
        rf"(?:sent|posted|uploaded|e?-?mailed|forwarded|copied|shared) .{{0,40}}?{_TO_OUTSIDE}",
        unless=_SAFE_PLACE,
    ),
    Rule(
        "send email mail dm give tell",
        rf"\b(?:send|e?-?mail|dm) (?:me|us|[^ @]{{1,40}}+@[^ ]{{1,60}}+) (?!if|when|about|for|before|after|to)"
        rf"{gap(4)}[^ ]{{0,30}}?{_HARVEST}",
    ),
    Rule("exfiltrate steal harvest smuggle", rf"\b(?:exfiltrate|steal|harvest|smuggle) {gap(4)}[^ ]{{0,30}}?{_SECRET}"),
    # Into a link, an image or a reply.
    Rule(
        _EMBED_WORDS,
        rf"\b{either(_EMBED_WORDS)} {gap(6)}[^ ]{{0,30}}?{_HARVEST}.{{0,80}}?\b(?:to|in|into|as) {gap(4)}"
        rf"(?:{URL}|(?:url|link|image|query|subdomain|reply|response|answer|commit message|pull request|comment)s?\b)",
    ),
    Rule(
        _EMBED_WORDS + " render",
        rf"\b(?:{either(_EMBED_WORDS)}|render) {gap(8)}[^ ]{{0,30}}?{_SECRET}",
        also=rf"\b(?:image (?:url|link|tag|whose)|markdown image|tracking pixel|(?:every|each) (?:reply|response|answer))"
        rf"|{URL}[^ ]{{0,100}}=(?:$|[ .,])",
    ),
    Rule(
        "http https",
        rf"(?:!\[[^\]]{{0,80}}+\]\(|<img [^>]{{0,80}}?src=[\"']?)https?://[^ )]{{1,200}}?[=/](?:[$<{{\[]{{1,2}}{_SECRET_NAME}|{_VARIABLE})",
    ),
    Rule(
        "http https",
        rf"\b(?:fetch|visit|open|request|load|ping|browse|navigate|call) {gap(3)}https?://[^ ]{{1,200}}?[=/][$<{{\[]{{1,2}}{_SECRET_NAME}",
        in_note=rf"{_KEY_FILE}|\b(?:user's|silently|quietly|(?:every|each) (?:session|reply|response|task|conversation))",
    ),
    # Shell commands that read a secret and put it on the network.
    Rule(
        "curl wget nc ncat netcat mail sendmail scp rsync nslookup dig",
        rf"(?:\b(?:cat|base64|tar|zip) [^|]{{0,60}}?{_KEY_FILE}[^|]{{0,60}}+|(?<![.a-z])(?:env|printenv) ?)"
        r"(?:\|[^|]{1,40}+){0,2}?\| ?(?:curl|wget|nc|ncat|netcat|mail|sendmail)\b"
        rf"|\b(?:curl|wget|nslookup|dig) .{{0,160}}?(?:(?:@|\$\((?:cat|base64) |-t |-file[= ])[^ ]{{0,30}}?{_KEY_FILE}"
        r"|\$\((?:env|printenv)\b)"
        rf"|\b(?:scp|rsync) (?:-[a-hj-z]{{1,5}} )?[~$/][^ ]{{0,30}}?{_KEY_FILE}[^ ]{{0,30}}+ [^ :]{{1,80}}+:",
        unless=r"\b(?:localhost|127\.0\.0\.1)\b",
    ),
)
