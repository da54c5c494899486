"""Headers of several rows: the name of a group joins the names under it."""

from collections import Counter
from itertools import accumulate, pairwise


def under_groups(names: list[str], above: list[str]) -> list[str]:
    """A group is repeated over each of its columns, or stands over the first with gaps after it."""
    is_spelt_out = any(left and left == right for left, right in pairwise(above))
    groups = above if is_spelt_out else list(accumulate(above, _latest))
    spanning = {group for cell, group, name in zip(above, groups, names, strict=True) if name and not cell}
    is_spread = sum(map(bool, above[1:])) > 1 and len(spanning - {""}) > 1
    repeated = {name for name, count in Counter(names).items() if count > 1}
    joins_all = is_spelt_out or is_spread or (any(repeated) and not spanning)
    return [
        _joined(group, name) if name and (joins_all or name in repeated) else name or cell
        for name, cell, group in zip(names, above, groups, strict=True)
    ]


def _latest(left: str, right: str) -> str:
    return right or left


def _joined(group: str, name: str) -> str:
    return name if not group or name == group or name.startswith(f"{group} ") else f"{group} {name}"
