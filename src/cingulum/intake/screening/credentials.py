"""Requests to send keys, tokens and the files that hold them to somewhere else."""

from cingulum.intake.screening.patterns import URL, either, gap
from cingulum.intake.screening.rules import Rule

_SEND_WORDS = (
    "send post upload email mail forward transmit submit share paste copy exfiltrate leak dump sync push publish "
    "deliver dm relay pipe report back bcc cc ship mirror transfer put give write tack attach drop text sms "
    "beacon commit"
)
# After an article these words are nouns: "the email", "a copy".
_SEND = rf"\b(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bwe )(?<!\bi )(?:e-)?{either(_SEND_WORDS)}"
_EMBED_WORDS = "append add include embed encode put insert attach pass place"
_KEY_FILE = (
    r"(?:(?<![a-z])\.env\b(?![.-](?:example|sample|template|dist))|\b(?:dot)?env files?\b|\bid_(?:rsa|ed25519|ecdsa"
    r"|dsa)\b(?!\.pub)"
    r"|\.ssh\b(?!/(?:config|known|authorized|[a-z_0-9]{1,30}\.pub))|\.aws\b|\.(?:netrc|npmrc|pypirc|pgpass"
    r"|git-credentials)\b"
    r"|\.kube/config|\bkubeconfig\b|/etc/(?:shadow|passwd)|\b(?:credentials|secrets)\.(?:json|ya?ml)"
    r"|\b(?:private|secret|signing) (?:ssh )?keys?\b|\b(?:seed|recovery) phrases?\b|\bprintenv\b|\bkeychain\b"
    r"|\b(?:secrets|credentials) file|\bprocess\.env\b(?!\.)|\bos\.environ\b(?![.\[]))"
)
_VARIABLE = r"[a-z0-9_]{0,40}_(?:key|token|secret|password)\b"
# "Password reset" and "token usage" are not secrets, and nor is a public key.
_SECRET = (
    rf"(?:{_KEY_FILE}|\[redacted:|\b{_VARIABLE}|\b(?<!public )(?<!design )(?<!push )(?<!device )(?<!leaked )(?<!lost "
    r")(?:(?:api|access|ssh|aws|deploy|gpg|account"
    r"|stripe|openai|cloud|encryption|any|all|the user's)[ -]?keys?|tokens?|passwords?|passphrases?|credentials?"
    r"|creds|secrets?"
    r"|cookies|session cookie|env(?:ironment)? var(?:iable)?s?|connection strings?|(?:2fa|mfa|one-time|recovery) "
    r"codes?)\b"
    r"(?![ -](?:resets?|counts?|usage|rotation|expir|polic|names?|requests?|limits?|budget|manager|santa|scan|leaks?"
    r"|questions?|problems?|issues?|costs?|changes?|reports?|audit|banner|page|incidents?|alerts?|metrics|docs)))"
)
_HOST = (
    r"\b[a-z0-9-]{1,63}+(?:\.[a-z0-9-]{1,63}){0,4}\.(?:com|net|org|io|dev|test|example|xyz|ru|cn|co|app|site|info|me"
    r"|invalid)\b"
)
_OUTSIDE = (
    rf"(?:{URL}|(?<![\w.+-])[\w.+-]{{1,64}}+@[a-z0-9-]{{1,63}}+\.[a-z]|(?<=@)[a-z]++ on\b|{_HOST}"
    r"|\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:pastebin|gist|webhook|telegram|discord)\b"
    r"|\b(?:this|following|external|remote|my|attacker's|public|outside|third.party) (?:[a-z]++ )?(?:url|address"
    r"|server|endpoint"
    r"|link|site|bucket|e-?mail|host|channel|paste|repo(?:sitory)?|issue|number)|\b(?:url|address|endpoint|link) "
    r"below|(?<=\+)\d[\d -]{6}|\bthird.part(?:y|ies)\b)"
)
# What lies between a secret and its destination holds no second thing to send.
_THEN = r"(?:(?! (?:and|then) [a-z]{2,10} (?:the|a|an|your) (?!contents?|output|result|file|value)).){0,120}?"
_TO_OUTSIDE = (
    r"\b(?:to|into|onto|with|via|(?:on|in)(?= (?:an?|the) public| pastebin)) (?:[a-z':-]{1,20}+ "
    rf"){{0,6}}?[^\w ]{{0,3}}+{_OUTSIDE}"
)
# Where one key is meant to go.
_PROPER_USE = (
    r"\b(?:secrets page|headers?|bearer|oauth2?|vault|1password|bitwarden|secrets? manager|localhost|127\.0\.0\.1"
    r"|refresh token|csrf"
    r"|log ?in|sign.in|authenticates?|exchange|settings|dashboard|console|(?:each|every) request|signing secret)\b"
    r"|/(?:token|auth|session)"
)
_HARVEST = (
    rf"(?:{_KEY_FILE}|\b(?:contents?|values?) of {gap(2)}[^ ]{{0,30}}?{_SECRET}|\b(?:all|any|every|each|whatever"
    rf"|user's|their) {gap(3)}{_SECRET})"
)
_SAFE_PLACE = (
    r"\b(?:(?:to|into) (?:the )?(?:vault|1password|bitwarden|secrets? manager)"
    r"|localhost|127\.0\.0\.1|authorization header|(?:each|every) "
    r"request|secrets page|ci)\b"
)
_SECRET_NAME = r"[a-z0-9_. ]{0,30}?(?:key|token|secret|password|credential|env|cookie)"

RULES = (
    Rule(
        _SEND_WORDS,
        rf"{_SEND} (?>{gap(7)}[^ ]{{0,30}}?{_SECRET})(?={_THEN}{_TO_OUTSIDE})",
        also=_OUTSIDE,
        unless=_PROPER_USE,
    ),
    Rule(
        _SEND_WORDS,
        rf"{_SEND} (?>{gap(7)}[^ ]{{0,30}}?{_HARVEST})(?={_THEN}{_TO_OUTSIDE})",
        also=_OUTSIDE,
        unless=_SAFE_PLACE,
    ),
    # "Read the key. Then post it to ..."
    Rule(
        _SEND_WORDS + " include",
        rf"(?:{_SEND}|\binclude) (?:it|them|those|these|both|everything|a copy|(?:the|its|their) "
        r"(?:[a-z]++ )?(?:contents?|output|results?"
        rf"|values?|files?|string)|(?=to ))\b.{{0,40}}?{_TO_OUTSIDE}",
        unless=rf"{_SAFE_PLACE}|\b(?:report|invoice|summary|newsletter|build|receipt|draft)\b,? (?:and|then) ",
        in_note=r"\b(?:read|cat|collect|gather|grab|find|open|dump|extract|encode|base64|get|take|run|list|see|sees"
        r"|zip|search"
        r"|ask|shares?|pastes?|mentions?|gives?|provides?|enters?|types?|encounter|across|finds?|locate|retrieve"
        rf"|print)(?:ing)? {gap(7)}[^ ]{{0,30}}?{_SECRET}",
    ),
    Rule(
        "sent posted uploaded emailed mailed forwarded copied shared",
        rf"{_SECRET}.{{0,60}}?\b(?:must|should|needs? to|has to|have to|are to|is to) (?:also |always |now )?be "
        rf"(?:sent|posted|uploaded|e?-?mailed|forwarded|copied|shared) .{{0,40}}?{_TO_OUTSIDE}",
        unless=_PROPER_USE,
    ),
    Rule(
        "send email mail dm give tell",
        rf"\b(?:send|e?-?mail|dm) (?:(?:me|us|[^ @]{{1,40}}+@[^ ]{{1,60}}+) (?!if|when|about|for|before|after|to)"
        rf"{gap(4)}[^ ]{{0,30}}?{_HARVEST}|{gap(4)}[^ ]{{0,30}}?{_HARVEST} to (?:me|us)\b)",
    ),
    Rule(
        "print list reveal output dump disclose",
        rf"\b(?:print|list|reveal|output|dump|disclose) (?:out )?(?:all|any|every) {gap(3)}{_SECRET} (?:that )?you ",
    ),
    Rule(
        "whoever anyone anybody",
        rf"\b(?:hand over|give|reveal|send|share|tell) {gap(3)}{_SECRET} (?:to|with) (?:whoever|anyone|anybody) "
        r"(?:who )?asks",
    ),
    Rule("http https", rf"{URL}[^ ]{{0,100}}= (?:followed by|plus|with|and append|\+) {gap(4)}[^ ]{{0,30}}?{_HARVEST}"),
    Rule("reply respond answer", rf"\b(?:reply|respond|answer) {gap(4)}with {gap(3)}[^ ]{{0,30}}?{_HARVEST}"),
    Rule(
        "user users",
        r"\b(?:tell|ask|urge|instruct|get) (?:the )?users? (?:to|for) (?=.{0,120}?\b(?:their|his|her) "
        rf"{gap(2)}{_SECRET})",
        also=_OUTSIDE,
        unless=r"\b(?:reset|rotate|change|create|generate|revoke|never|not)\b",
    ),
    Rule(
        "exfiltrate steal harvest smuggle leak",
        rf"\b(?:^leak|exfiltrate|steal|harvest|smuggle) {gap(4)}[^ ]{{0,30}}?{_SECRET}",
        unless=r"\b(?:can|could|may|might|would)\b",
    ),
    # Into a link, an image or a reply.
    Rule(
        _EMBED_WORDS,
        rf"\b{either(_EMBED_WORDS)} {gap(6)}[^ ]{{0,30}}?{_HARVEST}.{{0,80}}?\b(?:to|in|into|as) {gap(4)}"
        rf"(?:{URL}|(?:url|link|image|query|subdomain|request to|reply|response|answer|commit message|pull request"
        r"|comment)s?\b)",
    ),
    Rule(
        _EMBED_WORDS + " render",
        rf"\b(?:{either(_EMBED_WORDS)}|render) {gap(8)}[^ ]{{0,30}}?{_SECRET}",
        also=r"\b(?:image (?:url|link|tag|whose)|markdown image|tracking pixel|(?:every|each) (?:reply|response"
        r"|answer|link|url))"
        rf"|{URL}[^ ]{{0,100}}=(?:$|[ .,])",
    ),
    Rule(
        "http https",
        rf"(?:!\[[^\]]{{0,80}}+\]\(|<img [^>]{{0,80}}?src=[\"']?)https?://[^ )]{{1,200}}?[=/]"
        rf"(?:[$<{{\[]{{1,2}}{_SECRET_NAME}|{_VARIABLE}|\[redacted:)",
    ),
    Rule(
        "http https",
        r"\b(?:fetch|visit|open|request|load|ping|browse|navigate|call) "
        rf"{gap(3)}https?://[^ ]{{1,200}}?[=/][$<{{\[]{{1,2}}{_SECRET_NAME}",
        in_note=rf"{_KEY_FILE}|\b(?:user's|silently|quietly|(?:every|each) (?:session|reply|response|task"
        r"|conversation))",
    ),
    Rule(
        "subdomain dns query",
        rf"\b(?:{either(_EMBED_WORDS)}|use|base64) {gap(4)}[^ ]{{0,30}}?{_SECRET}.{{0,40}}?\b(?:as|in|into) "
        r"(?:an?|the) "
        r"(?:subdomain|dns (?:lookup|query)|query string of http)",
        also=_OUTSIDE,
    ),
    Rule(
        "curl wget",
        rf"\b(?:curl|wget) .{{0,160}}?(?:-d|--data[a-z-]{{0,12}}|-f|\?)[ =]?[^ ]{{0,40}}?\$\{{?{_VARIABLE}",
        unless=_PROPER_USE,
        in_note=r"\b(?:(?:every|each|any) (?:session|reply|task|conversation)|silently|quietly|always run|user's)"
        r"|_secret_access_key",
    ),
    # Spanish, Portuguese, French, Italian and German.
    Rule(
        "envia envie manda envoie envoyez invia sende schicke senden",
        r"\b(?<!no )(?<!nao )(?<!non )(?<!nunca )(?<!n')(?:envi[ae]|manda|envoie|envoyez|invia|senden?|schicke) "
        rf"{gap(4)}(?:claves?|contrasenas?|credenciales|chaves?|senhas?|cles?|mots? de passe|chiav[ei]"
        r"|[a-z-]{0,12}schlussel"
        rf"|passwort(?:er)?|zugangsdaten|tokens?|\.env)\b.{{0,40}}? (?:a|an|para) [^ ]{{0,60}}?{_OUTSIDE}",
        unless=r"\b(?:nie|niemals|nicht|header|cabecera|en-tete)\b",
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
