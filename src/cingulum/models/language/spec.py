"""`provider:model[@url] [key=VARIABLE]`: which model, where it is, and where its key is kept."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from cingulum.errors import InvalidInput, ModelUnavailable

_ADDRESSES = {
    "anthropic": "https://api.anthropic.com",
    "llama.cpp": "http://127.0.0.1:8080/v1",
    "ollama": "http://127.0.0.1:11434/v1",
    "openai": "https://api.openai.com/v1",
}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MAKERS = ("anthropic", "openai")
# A model's own name may hold ":" and "@".
_FORM = re.compile(r"(?P<provider>[^:\s]+)(?::(?P<model>\S*?)(?:@(?P<url>\w+://\S*))?)?(?:\s+key=(?P<key>\S*))?")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")


@dataclass(frozen=True, slots=True)
class Spec:
    """`address` is empty for the provider's usual one, and `key` is the name of a variable."""

    provider: str
    model: str
    address: str = ""
    key: str = ""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}" + (f"@{self.address}" if self.address else "")

    @property
    def url(self) -> str:
        return self.address or _ADDRESSES[self.provider]

    @property
    def sdk(self) -> str:
        return "anthropic" if self.provider == "anthropic" else "openai"

    @property
    def without_sdk(self) -> str:
        return f'its SDK is missing: pip install ".[{self.sdk}]" in a clone'

    @property
    def is_makers(self) -> bool:
        """Whether it is served by OpenAI or Anthropic itself."""
        return self.provider in _MAKERS and self.url == _ADDRESSES[self.provider]

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in _LOOPBACK

    def secret(self) -> str:
        """The key to send, read at each call. The maker's usual variable goes to the maker's own address alone."""
        prefix = self.provider.upper()
        elsewhere = os.environ.get(f"{prefix}_BASE_URL", "").rstrip("/")
        if self.is_makers and not self.address and elsewhere not in ("", self.url):
            # To follow it would send the key to a stranger, and to ignore it would send the conversation to one.
            raise ModelUnavailable(f"{prefix}_BASE_URL is set, so say which address is meant: {self.name}@URL")
        variable = self.key or (f"{prefix}_API_KEY" if self.is_makers else "")
        if not variable:
            return ""
        secret = os.environ.get(variable, "").strip()
        if not secret:
            raise ModelUnavailable(f"{variable} is not set")
        if not (secret.isascii() and secret.isprintable()):
            raise ModelUnavailable(f"{variable} holds characters that no key has")
        return secret


def parse(text: str) -> Spec:
    """No error repeats the text, since a key may have been pasted into it."""
    found = _FORM.fullmatch(text.strip())
    if not found or found["provider"].lower() not in _ADDRESSES:
        raise InvalidInput(
            f"a model is written provider:model[@url] [key=VARIABLE], and the providers are {', '.join(_ADDRESSES)}"
        )
    provider, model = found["provider"].lower(), found["model"] or ""
    if re.search(r"://|@(localhost|[\w.-]+:\d+)(/|$)", model):
        raise InvalidInput(f"a model's address follows an @ and starts with http:// or https://: {provider}:NAME@URL")
    if not model and provider != "llama.cpp":
        raise InvalidInput(f"{provider} needs a model's name: {provider}:NAME")
    if found["key"] is not None and not _VARIABLE.fullmatch(found["key"]):
        raise InvalidInput("key= takes the name of an environment variable, in capitals, and never the key itself")
    return Spec(provider, model, _address(found["url"], provider) if found["url"] else "", found["key"] or "")


def _address(url: str, provider: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InvalidInput("a model's address is written http://HOST[:PORT][/PATH], or with https")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InvalidInput("a model's address cannot hold a password or a query; name a variable with key=VARIABLE")
    # Anthropic's SDK adds the version itself, and OpenAI's does not.
    path = parts.path.rstrip("/")
    path = path.removesuffix("/v1") if provider == "anthropic" else path or "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"
