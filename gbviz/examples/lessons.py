"""One-click set-ups. Each claim is checked in tests/examples/test_lessons.py."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gbviz.examples.samples import example_file
from gbviz.modelling.spec import Setup, Spec


@dataclass(frozen=True)
class Lesson:
    title: str
    watch: str
    sample: str
    settings: dict[str, Any]  # and `pairs`
    pinned: list[dict[str, Any]] = field(default_factory=list)  # changes to `settings`, to compare with
    size: int = 300
    noise: float = 0.3

    @cached_property
    def setup(self) -> Setup:
        return self._with({})

    @cached_property
    def pins(self) -> tuple[Setup, ...]:
        return tuple(map(self._with, self.pinned))

    def _with(self, changes: dict[str, Any]) -> Setup:
        settings = self.settings | changes
        spec = Spec(pairs=settings.pop("pairs", "auto")).with_settings(**settings)
        return Setup(example_file(self.sample, self.size, self.noise), spec)


LESSONS = {
    "overfit": Lesson(
        "Too many knots overfit",
        "Play, and watch the curve with 40 knots chase single points while the one with 5 stays near the "
        "true wave. With 40 knots the training error ends lower, but the held-out error ends higher.",
        "wave",
        {"knots": 40, "df": None, "rounds": 100, "validation": 0.4},
        [{"knots": 5}],
        size=120,
        noise=0.5,
    ),
    "degree": Lesson(
        "Degree 0, 1 and 3",
        "With the same six knots, degree 0 builds steps, degree 1 straight pieces and degree 3 a smooth "
        "curve. The wave is smooth, so each higher degree ends closer to it.",
        "wave",
        {"knots": 6, "degree": 3, "df": None, "rounds": 100},
        [{"degree": 0}, {"degree": 1}],
        noise=0.2,
    ),
    "outliers": Lesson(
        "Absolute loss shrugs off outliers",
        "The high outliers lift the squared-loss line clear of the ordinary points. Under the absolute loss "
        "they pull no harder than any other row, so that line settles close to the truth.",
        "outliers",
        {"loss": "absolute", "learner": "linear", "rounds": 100},
        [{"loss": "squared"}],
    ),
    "line-search": Lesson(
        "Line search against the classic step",
        "The classic demo takes a fixed step that shrinks as tables grow, and here it is tiny. Line search "
        "works out how far to go, and is further on after 20 rounds than the classic step after 500.",
        "concrete_strength",
        {"loss": "squared", "knots": 5, "df": None, "rounds": 500, "pairs": 0},
        [{"step": "two-stage"}],
    ),
    "selection": Lesson(
        "Boosting finds the features that matter",
        "Only x3, x8 and x15 have anything to do with y, and the lower left panel shows them winning all of "
        "the first 50 rounds. The other 17 get their turn only when little but noise is left.",
        "sparse",
        {"rounds": 300, "learning_rate": 0.1, "pairs": 0},
        size=500,
    ),
    "xor": Lesson(
        "XOR needs deeper trees",
        "Neither feature says anything alone, so trees that ask one question never do much better than a "
        "coin. Trees that ask two in a row find the four quarters.",
        "xor",
        {"loss": "logistic", "learner": "tree", "depth": 2, "rounds": 100},
        [{"depth": 1}],
        size=500,
        noise=0.1,
    ),
    "pair": Lesson(
        "Two features join forces",
        "Rentals peak at the rush hours on working days, "
        "and in the afternoon on the others. No curve for Hour "
        "alone can say that. Within 20 rounds Hour × Working "
        "day joins the contest and starts to win, and the "
        "run with pairs ends with under half the held-out error of the one without.",
        "bike_rentals",
        {"rounds": 200},
        [{"pairs": 0}],
    ),
    "seasons": Lesson(
        "A date holds a trend and seasons",
        "The one date column enters the contest as its parts. "
        "The weekday wins first, since far fewer babies are "
        "born at weekends. Then the time of year appears, "
        "with its peak in late summer, and last a slight trend.",
        "daily_births",
        {"rounds": 100, "pairs": 0},
    ),
}
