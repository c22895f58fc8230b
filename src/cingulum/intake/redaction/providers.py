"""Keys that are recognised by their own format, wherever they stand."""

import string
from collections.abc import Iterator

from cingulum.intake.redaction.scan import Scan, Span, compiled
from cingulum.intake.redaction.values import looks_random

# Formats whose prefix is enough. The first that matches names the key.
_DISTINCT = {
    "anthropic-key": r"sk-ant-[a-z]{2,8}\d\d-[\w-]{12,}",
    "aws-key-id": r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    "github-token": r"g(?:h[pousr]_[A-Za-z0-9]{20,}|ithub_pat_\w{30,})",
    "gitlab-token": r"gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|imt|agent)-[\w-]{20,}(?:\.[a-z0-9]{2}\.[a-z0-9]{9})?",
    "slack-token": r"x(?:oxe\.xox[bp]|ox[abcdeoprs]|app)-\d[\w%+/=-]{12,}",
    "stripe-key": r"(?:[sr]k_(?:live|test|prod)_|whsec_)[A-Za-z0-9]{12,}",
    "google-key": r"AIza[\w-]{30,}",
    "google-token": r"(?:GOCSPX-[\w-]{20,}|ya29\.[\w-]{1,}(?:\.[\w-]+)*|1//0[\w-]{40,})",
    "huggingface-token": r"hf_[A-Za-z0-9]{30,}",
    "npm-token": r"npm_[A-Za-z0-9]{30,}",
    "pypi-token": r"pypi-Ag[\w-]{30,}",
    "sendgrid-key": r"SG\.[\w-]{16,32}\.[\w-]{16,}",
    "twilio-key": r"SK[0-9a-f]{32}(?!\w)",
    "azure-secret": r"[\w.~-]{3}\dQ~[\w.~-]{31,34}",
    "discord-token": r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
    "telegram-token": r"(?:bot)?\d{6,12}:A[\w-]{32,36}(?![\w-])",
    "jwt": r"eyJ[\w-]{8,2000}+\.[\w-]{2,}+(?:\.[\w-]++){0,3}",
    "private-key": r"(?:AGE-SECRET-KEY-1[A-Z0-9]{50,}|LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF"
    r"|PUEVOU1NIIFBSSVZB)[\w+/=]+)",
    "shopify-token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "digitalocean-token": r"do[opr]_v1_[0-9a-f]{64}",
    "databricks-token": r"dapi[0-9a-f]{32}(?:-\d)?",
    "mailgun-key": r"key-[0-9a-f]{32}(?![\w-])",
    "mailchimp-key": r"[0-9a-f]{32}-us\d{1,2}(?!\w)",
    "terraform-token": r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}",
    "airtable-token": r"pat[A-Za-z0-9]{14}\.[0-9a-f]{64}",
    "doppler-token": r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,}",
}
# Prefixes that ordinary names may share, so what follows must also look random.
_PREFIXES = {
    "anthropic-key": "sk-ant-",
    "openrouter-key": "sk-or-v1-",
    "openai-key": "sk-",
    "groq-key": "gsk_",
    "xai-key": "xai-",
    "perplexity-key": "pplx-",
    "replicate-token": "r8_",
    "nvidia-key": "nvapi-",
    "pinecone-key": "pcsk_",
    "langsmith-key": "lsv2_",
    "tavily-key": "tvly-",
    "docker-token": "dckr_[po]at_",
    "vault-token": r"hv[sbr]\.",
    "linear-key": "lin_api_",
    "notion-token": "ntn_",
    "atlassian-token": "AT[AC]TT3",
    "square-token": "sq0(?:atp|csp)-",
    "supabase-key": "sb(?:p|_secret)_",
    "grafana-token": "gl(?:c|sa)_",
    "sentry-token": "sntry[su]_",
    "postman-key": "PMAK-",
    "newrelic-key": "NRAK-",
    "rubygems-key": "rubygems_",
    "tailscale-key": "tskey-",
    "planetscale-token": "pscale_(?:tkn|pw|oauth)_",
    "netlify-token": "nfp_",
    "figma-token": "figd_",
    "brevo-key": "xkeysib-",
    "api-key": "sk_",
}
_KINDS = [*_DISTINCT, *_PREFIXES]
_FORMATS = [*_DISTINCT.values(), *(prefix + r"[\w-]{20,}={0,2}" for prefix in _PREFIXES.values())]
# An empty group closes each format, as a group that opened it would stop the engine from skipping by first letter.
_ANY_FORMAT = r"(?:(?<![A-Za-z0-9])|(?<=%[23][0-9A-D]))(?:" + "|".join(f"{pattern}()" for pattern in _FORMATS) + ")"
_AWS_SECRET = r"(?<![\w/+])[A-Za-z0-9/+]{40}(?![\w/+=])"
_AWS_SECRET_REACH = 200

_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-.:/+=~%").encode()
_WORDS = bytes(ord("w" if byte in _KEY_CHARACTERS else " ") for byte in range(256))
_SHORTEST_KEY = b"w" * 20


def find(scan: Scan) -> Iterator[Span]:
    for start, end in _long_words(scan):
        for match in compiled(_ANY_FORMAT).finditer(scan.text, start, end):
            number = (match.lastindex or 1) - 1
            if "xxxxxxxx" in match[0].lower() or (number >= len(_DISTINCT) and not looks_random(match[0])):
                continue
            yield Span(*match.span(), _KINDS[number])
            if _KINDS[number] == "aws-key-id":
                yield from _aws_secret_after(scan.text, match.end())


def _long_words(scan: Scan) -> Iterator[tuple[int, int]]:
    """The only places where a key can be: long words that hold a digit or a capital, or no joints at all."""
    words, shape = scan.ascii.translate(_WORDS) + b" ", scan.shape
    end = 0
    while (start := words.find(_SHORTEST_KEY, end)) >= 0:
        end = words.find(b" ", start)
        word = shape[start:end]
        if "0" in word or word.count("A") > 3 or "a" * 20 in word:
            yield start, end


def _aws_secret_after(text: str, position: int) -> Iterator[Span]:
    """An AWS secret has no prefix, but it usually travels right behind its id."""
    for match in compiled(_AWS_SECRET).finditer(text, position, position + _AWS_SECRET_REACH):
        if match[0] not in (match[0].lower(), match[0].upper()) and looks_random(match[0]):
            yield Span(*match.span(), "aws-secret")
