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
# Excel on a Mac saves in its own code page. Read as the wrong one, a word has a capital or a symbol inside it.
_ODD = re.compile(r"[a-z][À-ÖØ-ÞŠŒŽŸ]|[a-z][‡‰‹›ˆ˜\ufffd][a-z]")
_RARE_ON_A_MAC = re.compile("[≠∞≤≥∂∑∏π∫Ω¬√ƒ≈∆◊⁄ﬁﬂ‡‰˘˙˚¸˝˛ˇıˆ˜¯\uf8ff]")
# PowerShell's `>>` adds UTF-16 to any file, and other shells add UTF-8 to what PowerShell wrote.
MIXED = "is partly in UTF-16 and partly not; mend the garbled lines in an editor, and save it as UTF-8"
_WIDE = re.compile(r"[ -~]\0[ -~\r]\0[ -~\n]\0")
_NARROW_LINE = re.compile(rb"\A[^\0]*?[ -~]{3}\r?\n")
_NARROW_END = re.compile(rb"[ -~]{4}\r?\n\Z")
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
    return unix_lines(without_marks(data.decode(encoding, on_error(encoding))))


def without_marks(text: str) -> str:
    """Joined files keep their byte-order marks, and `copy` on Windows ends one with a Ctrl-Z."""
    if "\0" in text and _WIDE.search(text):
        raise InvalidInput(MIXED)
    return text.lstrip("\ufeff").removesuffix("\x1a")


def encode_like(text: str, earlier: bytes) -> bytes:
    """UTF-8, with the line endings and the mark that the file had, so that a diff shows only what changed."""
    text = text.replace("\n", "\r\n") if b"\r\n" in earlier else text
    return text.encode("utf-8-sig" if earlier.startswith(codecs.BOM_UTF8) else "utf-8")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def on_error(encoding: str) -> str:
    return _STRAY_BYTES if encoding.startswith("utf-8") else "replace"


def detect(sample: bytes) -> str:
    if sample.startswith(codecs.BOM_UTF16_LE) and _NARROW_END.search(sample[-6:]):
        raise InvalidInput(MIXED)
    for mark, encoding in _BYTE_ORDER_MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" in sample and _NARROW_LINE.match(sample) and _is_text_then_wide(sample):
        raise InvalidInput(MIXED)
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    # A crash can leave a run of zeros in a transcript, so only zeros at the very start mean binary.
    if b"\0" in sample[:16] or sample.startswith(b"%PDF") or len(_CONTROL_BYTES.findall(sample)) > len(sample) / 20:
        raise Binary("is a binary file, not text")
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if invalid <= beyond_ascii / 2:
        return "utf-8"
    # Western text is hardly ever valid UTF-8 by chance.
    code_page = _code_page(sample)
    return "utf-8" if code_page == "cp1252" and invalid < beyond_ascii else code_page


def _is_text_then_wide(sample: bytes) -> bool:
    zero = sample.index(0)
    return not _CONTROL_BYTES.search(sample, 0, zero) and bool(_WIDE.match(sample[zero - 1 :].decode("latin-1")))


def _code_page(sample: bytes) -> str:
    # Statistics are unreliable on a few accents, and Western text is by far the likeliest.
    western, mac = sample.decode("cp1252", "replace"), sample.decode("mac-roman")
    if _ODD.search(western) and not any(sign.search(mac) for sign in (_ODD, _RARE_ON_A_MAC, _NOT_WESTERN)):
        return "mac-roman"
    if not _NOT_WESTERN.search(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == SAMPLE_BYTES else b""
    best = from_bytes(whole_lines or sample, cp_isolation=_CODE_PAGES).best()
    if best is None:
        raise InvalidInput("is in an unknown character encoding; save it as UTF-8")
    return best.encoding
