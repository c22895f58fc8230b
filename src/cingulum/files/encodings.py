"""Which encoding a file's bytes are in: byte-order marks, UTF-16 without one, and Windows code pages."""

import codecs
import re

from cingulum.errors import InvalidInput

SAMPLE_BYTES = 65_536
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODE_PAGES = [
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "big5",
]
# What other code pages look like when read as Western: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\x00-\x7f]{6}|[^\W\d][³¹¿¾¥£¯\ufffd][^\W\d]")
_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTES = "cingulum-stray-bytes"


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    """Files that several programs have added to hold a few Windows characters among their UTF-8."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _read_as_western)


class Binary(InvalidInput):
    """The bytes are not text."""


def decode(data: bytes) -> str:
    """The text of a small file, with every line ending as a line feed."""
    encoding = detect(data[:SAMPLE_BYTES])
    return unix_lines(data.decode(encoding, on_error(encoding))).lstrip("\ufeff")


def encode_like(text: str, earlier: bytes) -> bytes:
    """UTF-8, with the line endings and the mark that the file had, so that a diff shows only what changed."""
    text = text.replace("\n", "\r\n") if b"\r\n" in earlier else text
    return text.encode("utf-8-sig" if earlier.startswith(codecs.BOM_UTF8) else "utf-8")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def on_error(encoding: str) -> str:
    return _STRAY_BYTES if encoding.startswith("utf-8") else "replace"


def detect(sample: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    # A crash can leave a run of zeros in a transcript, so only zeros at the very start mean binary.
    if b"\0" in sample[:16] or sample.startswith(b"%PDF") or len(_CONTROL_BYTES.findall(sample)) > len(sample) / 20:
        raise Binary("is a binary file, not text")
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if invalid <= beyond_ascii / 2 else _code_page(sample)


def _code_page(sample: bytes) -> str:
    # Statistics are unreliable on a few accents, and Western text is by far the likeliest.
    if not _NOT_WESTERN.search(sample.decode("cp1252", "replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == SAMPLE_BYTES else b""
    best = from_bytes(whole_lines or sample, cp_isolation=_CODE_PAGES).best()
    if best is None:
        raise InvalidInput("is in an unknown character encoding; save it as UTF-8")
    return best.encoding
