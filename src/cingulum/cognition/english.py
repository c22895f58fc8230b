"""Closed classes of English words."""

FUNCTION_WORDS = frozenset(
    """
    a about above after again all also am an and any are as at be because been before being below between both but by
    can could d did didn do does doesn doing don during each for from further had has have having he her here hers
    herself him himself his how i if in into is isn it its itself just ll m may me might more most my myself nor of on
    once only or other our ours out over own please re s same shall she should so some such t than that the their
    theirs them themselves then there these they this those through to too under until up us ve very was wasn we were
    what when where which while who whom whose why will with would you your yours yourself
    """.split()  # noqa: SIM905
)
