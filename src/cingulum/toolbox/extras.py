"""The tools beside those of memory, which MCP and chat both offer."""

from collections.abc import Callable

from cingulum.brain import Brain
from cingulum.toolbox import plan, see, skill, think


def tools(brain: Brain, session: Callable[[], str]) -> list[Callable[..., str]]:
    return [skill.tool(brain, session), plan.tool(brain, session), think.tool(brain, session), see.tool(brain)]
