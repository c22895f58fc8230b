"""How deep a parsed value is. The hook imports it, so it imports nothing."""


def is_deeper(value: object, levels: int) -> bool:
    """A part that is shared, as YAML's aliases allow, is visited once on each level."""
    level = [value]
    for _ in range(levels + 1):
        containers = {id(item): item for item in level if isinstance(item, dict | list)}.values()
        if not containers:
            return False
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return True
