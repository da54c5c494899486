"""The one table of settings. It drives validation, the widgets, the link and the saved file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self

from gbviz import limits
from gbviz.errors import InputError


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)  # named values, with their plain labels
    bounds: tuple[float, float] | None = None  # inclusive; whole numbers only if these are ints
    stops: tuple[float, ...] = ()  # the numbers that the app offers, if not all
    only_with: tuple[str, Any] | None = None  # another setting, and the values with which this applies
    rare: bool = False

    def checked(self, name: str, value: Any) -> Any:
        if (value is None or isinstance(value, str)) and value in self.choices:
            return value
        allowed = [repr(choice) for choice in self.choices]
        if self.bounds:
            low, high = self.bounds
            whole = isinstance(low, int)
            is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
            if is_number and low <= value <= high:
                return int(value) if whole else float(value)
            allowed.append(f"a {'whole number' if whole else 'number'} from {low:,} to {high:,}")
        raise InputError(f"{name} cannot be {value!r:.40}. Use {' or '.join(allowed)}.")

    def parse(self, name: str, text: str) -> Any:
        """The checked value that `str` spells as `text`."""
        named = {str(choice): choice for choice in self.choices}
        if text in named or not self.bounds:
            return self.checked(name, named.get(text, text))
        return self.checked(name, type(self.bounds[0])(text))


def _setting(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, **details)})


SPLINES = ("learner", ("spline",))


@dataclass(frozen=True)
class Settings:
    loss: str = _setting(
        "squared",
        "Loss",
        "How a miss is scored. Boosting lowers the total.",
        choices={
            "squared": "Squared: aims at the mean",
            "poisson": "Poisson: counts and amounts",
            "absolute": "Absolute: aims at the median",
            "huber": "Huber: mean, outliers muted",
            "quantile": "Quantile: aims at a percentile",
            "logistic": "Logistic: for one class",
            "multinomial": "Multinomial: for all classes",
        },
    )
    quantile: float = _setting(
        0.5,
        "Quantile level",
        "The share of rows that should end up below the prediction.",
        bounds=(0.001, 0.999),
        stops=(0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95),
        only_with=("loss", ("quantile",)),
    )
    learner: str = _setting(
        "spline",
        "Weak learner",
        "The simple model that each round fits to what is still wrong.",
        choices={
            "spline": "Spline",
            "linear": "Straight line",
            "logistic": "Logistic regression",
            "tree": "Decision tree",
        },
    )
    knots: int = _setting(
        40,
        "Knots",
        "Places where the curve may change course. More knots follow finer detail.",
        bounds=(0, limits.KNOTS),
        only_with=SPLINES,
    )
    degree: int = _setting(
        3,
        "Degree",
        "The shape between knots: 0 is steps, 1 is straight pieces, 3 is a smooth curve.",
        bounds=(0, 5),
        only_with=SPLINES,
    )
    df: float | str | None = _setting(
        "auto",
        "Flexibility",
        "How much one round's curve may bend, in degrees of freedom. Automatic grows with knots and rows.",
        choices={"auto": "Automatic", None: "Unpenalised"},
        bounds=(2.001, 1000.0),
        stops=(3, 4, 6, 8, 12, 20),
        only_with=SPLINES,
    )
    knot_placement: str = _setting(
        "quantile",
        "Knot placement",
        "Whether knots crowd where the data does, or keep an even spacing.",
        choices={"quantile": "Where the data is", "uniform": "Evenly spaced"},
        only_with=SPLINES,
        rare=True,
    )
    depth: int = _setting(
        3,
        "Tree depth",
        "How many questions a tree may ask in a row. From 2 up it can combine features.",
        bounds=(1, 6),
        only_with=("learner", ("tree",)),
    )
    rounds: int = _setting(
        1000,
        "Rounds",
        "How many weak learners are added, one after another.",
        bounds=(0, limits.ROUNDS),
    )
    step: str = _setting(
        "line-search",
        "Step rule",
        "How far each round moves: a searched distance, a fixed one, or the classic demo's schedule.",
        choices={"line-search": "Line search", "constant": "Constant", "two-stage": "Two-stage (classic)"},
        rare=True,
    )
    learning_rate: float = _setting(
        0.2,
        "Learning rate",
        "The share of each correction that is applied. Smaller is slower and steadier.",
        bounds=(1e-06, 1000.0),
        stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1),
        only_with=("step", ("line-search", "constant")),
        rare=True,
    )
    validation: float | str = _setting(
        "auto",
        "Held-out share",
        "How the model is tested on rows it has not seen. Cross-validation holds out each part of the rows "
        "in turn, so the run itself trains on all of them.",
        choices={"auto": "Cross-validation"},
        bounds=(0.0, 0.9),
        stops=(0, 0.1, 0.2, 0.3, 0.4, 0.5),
        rare=True,
    )
    holdout: str = _setting(
        "auto",
        "Held-out rows",
        "For a table in time order, the last rows are the fairer test. "
        "Automatic takes them for a dated series.",
        choices={"auto": "Automatic", "random": "Picked at random", "last": "The last rows"},
        rare=True,
    )
    seed: int = _setting(
        0,
        "Random seed",
        "Another seed holds out other rows.",
        bounds=(0, 2**32 - 1),
        only_with=("holdout", ("auto", "random")),
        rare=True,
    )

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        for name in values.keys() - SETTINGS.keys():
            raise InputError(f"There is no setting called {name!r}. Use one of: {', '.join(SETTINGS)}.")
        settings = cls(**{name: SETTINGS[name].checked(name, value) for name, value in values.items()})
        if settings.step == "two-stage" and settings.loss != "squared":
            raise InputError("The two-stage step needs the squared loss. Pick that, or another step rule.")
        return settings

    def in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if applies(name, vars(self))}


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Settings)}
CLASSIC_DEMO = {
    "loss": "squared",
    "learner": "spline",
    "df": None,
    "step": "two-stage",
    "rounds": 5000,
    "validation": 0.0,
}


def applies(name: str, values: Mapping[str, Any]) -> bool:
    if name in ("holdout", "seed") and not values["validation"]:
        return False
    condition = SETTINGS[name].only_with
    return condition is None or values[condition[0]] in condition[1]


def spell(name: str, value: Any) -> str:
    """A setting's value in plain words."""
    return SETTINGS[name].choices.get(value) or (f"{value:.0%}" if name == "validation" else f"{value:,.10g}")
