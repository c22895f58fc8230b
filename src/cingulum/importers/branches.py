"""Edits and regenerated replies make a conversation a tree. This picks the branch that was kept."""

from collections.abc import Mapping


def kept_branch(parents: Mapping[str, str], current: str) -> list[str]:
    """The ids from the root to `current`, or else to the newest leaf. `parents` is in order of age."""
    forks = set(parents.values())
    if forks.isdisjoint(parents):
        return list(parents)
    if current not in parents:
        current = next((node for node in reversed(list(parents)) if node not in forks), next(iter(parents)))
    branch: dict[str, None] = {}
    while current in parents and current not in branch:
        branch[current] = None
        current = parents[current]
    # A link to a message that is gone must not cost everything that came before it.
    nodes, top = list(parents), next(reversed(branch))
    is_cut = bool(current) and current not in parents and current != parents[nodes[0]]
    earlier = [node for node in nodes[: nodes.index(top)] if node not in branch] if is_cut else []
    return [*earlier, *reversed(branch)]
