"""The tools beside those of memory, which MCP and chat both offer."""

from collections.abc import Callable

from cingulum.brain import Brain
from cingulum.toolbox import think


def tools(brain: Brain, session: Callable[[], str]) -> list[Callable[..., str]]:
    return [think.tool(brain, session)]
