"""Hold back for a person what looks planted, floods in, or wears away what they verified."""

from cingulum.cognition.faculty import Arrival, Faculty

# People do say a thing two or three ways in a day.
MOST_REWORDINGS = 3
# The brain's own writers have nobody watching them. A busy day of conversation yields some dozens of facts.
OWN_WRITERS = ("extractor", "dream")
MOST_OWN_WRITES_A_DAY = 200


class WriteGuard(Faculty):
    name = "write_guard"

    def guard(self, arrival: Arrival) -> str | None:
        if arrival.findings:
            return " and ".join(arrival.findings)
        if arrival.origin != "person" and arrival.rewordings >= MOST_REWORDINGS:
            return "is one of a flood of rewordings"
        if arrival.origin in OWN_WRITERS and arrival.disputes_verified:
            return "drifts from a verified memory"
        if arrival.origin in OWN_WRITERS and arrival.written_today >= MOST_OWN_WRITES_A_DAY:
            return "came after too many automatic writes in one day"
        return None
