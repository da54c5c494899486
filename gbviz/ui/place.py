"""Where the visitor is looking. None of it changes a fit."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from gbviz import limits

VIEWS = ("Watch", "Inside this round", "Compare", "Explain", "Judge", "Predict", "Share", "Data")
RESULT_VIEWS = ("Explain", "Judge", "Predict", "Share")
EXPLAIN_PARTS = ("Effects", "Importance", "One row")
MARK_INTERVALS = (1, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)
COSTS = {"a false alarm": "alarm_cost", "a miss": "miss_cost"}
LEAST_COST, MOST_COST = 0.001, 1e12
TEXT_LENGTH = 200
_ALLOWED: dict[str, Sequence[Any]] = {
    "view": VIEWS,
    "round": range(limits.ROUNDS + 1),
    "result_round": range(limits.ROUNDS + 1),
    "mark_every": MARK_INTERVALS,
    "part": EXPLAIN_PARTS,
    "row": range(1, limits.ROWS + 1),
    "threshold": range(101),
}


@dataclass
class Place:
    view: str = VIEWS[0]
    round: int = 0  # as asked for: a shorter run shows its last round, and leaves this as it is
    result_round: int | None = None  # the result views have their own, and None is the best
    mark_every: int = 100
    picks: dict[str, str] = field(default_factory=dict)  # the choices in the player's own menus
    part: str = EXPLAIN_PARTS[0]
    effect: str = ""  # the effect that is opened large
    row: int = 1
    threshold: int = 50  # percent
    title: str = ""  # of the summary and the replay
    alarm_cost: float = 1.0  # of the two mistakes, from which Judge can set the threshold
    miss_cost: float = 1.0

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        """From a link or a file. Whatever is mangled keeps its default."""
        place = cls()
        for name, allowed in _ALLOWED.items():
            text = str(values.get(name))[:TEXT_LENGTH]
            value = int(text) if text.isascii() and text.isdigit() else text
            if isinstance(value, type(allowed[0])) and value in allowed:
                setattr(place, name, value)
        for name in COSTS.values():
            with suppress(ValueError):
                if LEAST_COST <= (cost := float(str(values.get(name)))) <= MOST_COST:
                    setattr(place, name, cost)
        place.effect, place.title = (str(values.get(name, ""))[:TEXT_LENGTH] for name in ("effect", "title"))
        if isinstance(picks := values.get("picks"), dict):
            place.picks = {name: str(label) for name, label in picks.items()}
        return place
