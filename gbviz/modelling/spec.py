"""One immutable description of a run: how the file is read, what each column is for, and the settings."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from gbviz.boosting.settings import SETTINGS, Settings, applies
from gbviz.errors import InputError
from gbviz.tables.formats import ColumnFormat

ROLES = ("target", "positive", "features", "weights", "groups", "monotone", "pairs")
DEFAULT_SETTINGS = {name: getattr(Settings(), name) for name in SETTINGS} | {"loss": None}


@dataclass(frozen=True)
class Spec:
    """None leaves a choice to gbviz. Columns go by name, and those that a table lacks are passed over."""

    reading: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments of `read_table`
    target: str | None = None
    positive: str | None = None
    features: tuple[str, ...] | None = None
    weights: str | None = None
    groups: str | None = None
    monotone: Mapping[str, str] = field(default_factory=dict)
    pairs: str | int | tuple[tuple[str, str], ...] = "auto"
    settings: Mapping[str, Any] = field(default_factory=dict)  # always complete, once constructed

    def __post_init__(self) -> None:
        reading = {name: value for name, value in self.reading.items() if value not in (None, {}, (), [])}
        values = vars(self) | {"reading": reading, "settings": DEFAULT_SETTINGS | dict(self.settings)}
        for name, value in values.items():
            object.__setattr__(self, name, _frozen(value))

    @property
    def formats(self) -> Mapping[str, ColumnFormat]:
        return self.reading.get("formats", {})

    def with_reading(self, **options: Any) -> Self:
        return replace(self, reading={**self.reading, **options})

    def with_format(self, column: str, format: ColumnFormat) -> Self:
        return self.with_reading(formats={**self.formats, column: format})

    def with_target(self, column: str) -> Self:
        """The class and the loss were picked for the old target, so they go."""
        return replace(self, target=column, positive=None).with_settings(loss=None)

    def with_settings(self, **changes: Any) -> Self:
        """The two-stage step needs the squared loss, so whichever is set last has its way."""
        settings = {**self.settings, **changes}
        if settings["step"] == "two-stage" and settings["loss"] != "squared":
            settings |= {"step": DEFAULT_SETTINGS["step"]} if "loss" in changes else {"loss": "squared"}
        return replace(self, settings=settings)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The same choices, for columns that have new names."""

        def new(name: Any) -> Any:
            return names.get(name, name)

        return replace(
            self.with_reading(formats={new(name): format for name, format in self.formats.items()}),
            target=new(self.target),
            features=self.features and tuple(map(new, self.features)),
            weights=new(self.weights),
            groups=new(self.groups),
            monotone={new(name): way for name, way in self.monotone.items()},
            pairs=tuple((new(a), new(b)) for a, b in self.pairs)
            if isinstance(self.pairs, tuple)
            else self.pairs,
        )

    def read_options(self) -> dict[str, Any]:
        """The keyword arguments of `gbviz.read_table`."""
        return _thawed(self.reading)

    def settings_in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if applies(name, self.settings)}

    def fit_options(self) -> dict[str, Any]:
        """The keyword arguments of `gbviz.fit`."""
        blank = Spec()
        roles = {name: getattr(self, name) for name in ROLES if getattr(self, name) != getattr(blank, name)}
        return _thawed(roles) | self.settings_in_effect()

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values, with every setting spelt out."""
        record = _thawed(vars(self))
        if self.formats:
            record["reading"]["formats"] = {name: asdict(format) for name, format in self.formats.items()}
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        try:
            reading = dict(record.get("reading", {}))
            formats = {name: ColumnFormat(**fields) for name, fields in reading.get("formats", {}).items()}
            settings = {
                name: None if (name, value) == ("loss", None) else SETTINGS[name].checked(name, value)
                for name, value in record.get("settings", {}).items()
            }
            spec = cls(**{**record, "reading": reading | {"formats": formats}, "settings": settings})
            if spec._has_sound_roles():
                return spec
        except AttributeError, KeyError, TypeError:
            pass
        raise InputError("The description of the run is damaged.")

    def _has_sound_roles(self) -> bool:
        named_pairs = self.pairs if isinstance(self.pairs, tuple) else ()
        return (
            all(
                isinstance(name, str | None)
                for name in (self.target, self.positive, self.weights, self.groups)
            )
            and (self.features is None or _are_names(self.features))
            and set(self.monotone.values()) <= {"up", "down"}
            and self.pairs in ("auto", 0, named_pairs)
            and all(_are_names(pair) and len(pair) == 2 for pair in named_pairs)
        )


class Example(NamedTuple):
    """A table that comes with gbviz. Only a toy has a size and a noise."""

    name: str
    size: int | None = None
    noise: float | None = None


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    example: Example | None = None  # None for the user's own

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]


@dataclass(frozen=True)
class Setup:
    """A file and what to do with it, which is all that a run depends on."""

    file: File
    spec: Spec = field(default_factory=Spec)


def _are_names(names: object) -> bool:
    return isinstance(names, tuple) and all(isinstance(name, str) for name in names)


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return MappingProxyType({key: _frozen(item) for key, item in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _thawed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _thawed(item) for key, item in value.items()}
    return list(value) if isinstance(value, tuple) else value
