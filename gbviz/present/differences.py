"""What sets each of several runs apart from the others."""

from collections.abc import Sequence
from typing import NamedTuple

from gbviz.boosting.settings import SETTINGS, spell
from gbviz.examples.samples import EXAMPLE_LABELS
from gbviz.modelling.spec import Setup, Spec
from gbviz.present.words import listed


class Trait(NamedTuple):
    value: object  # what is compared
    words: str


def differences(setups: Sequence[Setup]) -> list[str]:
    """A title for each run, from Specs that are complete."""
    described = [_traits(setup, setups) for setup in setups]
    differing = [
        label
        for label in dict.fromkeys(label for traits in described for label in traits)
        if _vary([traits[label].value for traits in described if label in traits])
    ]
    return [
        " · ".join(f"{label}: {traits[label].words}" for label in differing if label in traits)
        or "the same settings"
        for traits in described
    ]


def _vary(values: Sequence[object]) -> bool:
    return any(value != values[0] for value in values)


def _traits(setup: Setup, setups: Sequence[Setup]) -> dict[str, Trait]:
    spec, specs = setup.spec, [other.spec for other in setups]
    traits = _table_traits(setup, setups)
    traits["Target"] = Trait(
        (spec.target, spec.positive), " = ".join(filter(None, (spec.target, spec.positive)))
    )
    # Another table or target brings other columns, which goes without saying.
    if not _vary([(other.file.name, other.spec.target) for other in setups]):
        traits |= _reading_traits(spec, specs) | {"Features": _features(spec, specs)}
    ways = {"up": "rises", "down": "falls"}
    rules = [f"{name} {ways[way]}" for name, way in spec.monotone.items()]
    pairs = [" × ".join(pair) for pair in spec.pairs] if isinstance(spec.pairs, tuple) else []
    traits |= {
        "Weights": Trait(spec.weights, spec.weights or "none"),
        "Groups": Trait(spec.groups, spec.groups or "none"),
        "One way": Trait(spec.monotone, listed(rules) or "none"),
        "Pairs": Trait(spec.pairs, "automatic" if spec.pairs == "auto" else listed(pairs) or "off"),
    }
    return traits | {
        SETTINGS[name].label: Trait(value, spell(name, value).split(":")[0])
        for name, value in spec.settings_in_effect().items()
        if value is not None or name != "loss"
    }


def _table_traits(setup: Setup, setups: Sequence[Setup]) -> dict[str, Trait]:
    file = setup.file
    if file.example is None:
        versions = list(dict.fromkeys(other.file for other in setups if other.file.name == file.name))
        version = f", version {versions.index(file) + 1}" if len(versions) > 1 else ""
        return {"Table": Trait(file, file.name + version)}
    name, size, noise = file.example
    traits = {"Table": Trait(name, EXAMPLE_LABELS[name].removeprefix("Toy: "))}
    if size is not None:
        traits |= {"Rows": Trait(size, f"{size:,}"), "Noise": Trait(noise, f"{noise:g}")}
    return traits


def _reading_traits(spec: Spec, specs: Sequence[Spec]) -> dict[str, Trait]:
    traits = {}
    for option in dict.fromkeys(name for other in specs for name in other.reading if name != "formats"):
        value = spec.reading.get(option)
        if isinstance(value, tuple):
            words = listed([f"row {row}" for row in value])
        else:
            words = "automatic" if value is None else repr(value).strip("'")
        traits[option.replace("_", " ").capitalize()] = Trait(value, words)
    for column in dict.fromkeys(name for other in specs for name in other.formats):
        format = spec.formats.get(column)
        words = "as found" if format is None else format.kind or "as set in Data"
        traits[f"Type of {column}"] = Trait(format, words)
    return traits


def _features(spec: Spec, specs: Sequence[Spec]) -> Trait:
    own = spec.features or ()
    everyones = dict.fromkeys(name for other in specs for name in other.features or ())
    lacking = [name for name in everyones if name not in own]
    if not lacking:
        return Trait(own, f"all {len(own)}")
    return Trait(own, f"only {listed(own)}" if len(own) < len(lacking) else f"without {listed(lacking)}")
