"""What an import refuses, and how the readers say so among themselves."""

# Room for a long conversation or a line with pasted images, yet little enough to hold in memory.
MAX_RECORD_CHARACTERS = 64_000_000
# A parsed value takes some 70 bytes, however short its text.
MAX_RECORD_VALUES = 2_000_000
# Real transcripts compress 5 to 50 times. Small files may compress as well as they like.
MAX_EXPANSION = 500
EXPANSION_ALLOWANCE_BYTES = 100_000_000

TOO_LARGE = f"the record is over the limit of {MAX_RECORD_CHARACTERS:,} characters"
TOO_MANY_VALUES = f"the record is over the limit of {MAX_RECORD_VALUES:,} values"
EXPANDS_TOO_FAR = f"expands to over {MAX_EXPANSION} times its compressed size, which is the limit"


class BadRecord(Exception):
    """One record cannot be imported. The message never quotes it, since it may hold a secret."""


class BadFile(Exception):
    """A file, or the rest of it, cannot be imported. The message never quotes it."""


class Unrecognised(BadFile):
    """A file is in none of the known formats."""


def expands_too_far(compressed: int, expanded: int) -> bool:
    return expanded > max(EXPANSION_ALLOWANCE_BYTES, compressed * MAX_EXPANSION)
