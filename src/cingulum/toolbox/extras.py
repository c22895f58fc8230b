"""The tools beside those of memory, which MCP and chat both offer."""

from collections.abc import Callable

from cingulum.brain import Brain
from cingulum.toolbox import plan, see, think


def tools(brain: Brain, session: Callable[[], str]) -> list[Callable[..., str]]:
    return [plan.tool(brain, session), think.tool(brain, session), see.tool(brain)]
