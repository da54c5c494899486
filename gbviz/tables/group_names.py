"""Headers of several rows: the name of a group joins the names under it."""

from collections import Counter
from itertools import accumulate, pairwise


def under_groups(names: list[str], above: list[str]) -> list[str]:
    """A group is repeated over each of its columns, or stands over the first with gaps after it."""
    is_spelt_out = any(left and left == right for left, right in pairwise(above))
    groups = above if is_spelt_out else list(accumulate(above, _latest))
    is_spread = sum(map(bool, above[1:])) > 1 and _spans(above, groups, names)
    repeated = {name for name, count in Counter(names).items() if count > 1}
    return [
        _joined(group, name) if name and (is_spelt_out or is_spread or name in repeated) else name or cell
        for name, cell, group in zip(names, above, groups, strict=True)
    ]


def _spans(above: list[str], groups: list[str], names: list[str]) -> bool:
    """Whether at least two of the cells above are followed by gaps over further names."""
    return (
        len(
            {
                group
                for cell, group, name in zip(above, groups, names, strict=True)
                if group and name and not cell
            }
        )
        > 1
    )


def _latest(left: str, right: str) -> str:
    return right or left


def _joined(group: str, name: str) -> str:
    return name if not group or name == group or name.startswith(f"{group} ") else f"{group} {name}"
