"""What gbviz picks, on one table, for the choices that a Spec leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from gbviz.boosting.families import FAMILIES
from gbviz.errors import InputError
from gbviz.modelling.entities import entity_of
from gbviz.modelling.features import kind_of
from gbviz.modelling.roles import guess_target, usable_features, why_unusable
from gbviz.modelling.spec import Spec
from gbviz.modelling.target import MAX_CLASSES, classes_of, holds_classes
from gbviz.modelling.training import Training


@dataclass(frozen=True)
class TargetFacts:
    default_loss: str
    classes: list[str]  # empty unless it can be read as classes
    is_number: bool
    usable: list[str]  # the default features
    entity: str | None  # the identifier of things that have several rows but one value of the target

    def suits(self, loss: str) -> bool:
        return bool(self.classes) if FAMILIES[loss].for_classes else self.is_number


@dataclass(eq=False)
class Guesses:
    """Each guess takes a pass over the table, so it is made once."""

    table: pd.DataFrame
    _facts: dict[str, TargetFacts] = field(default_factory=dict)

    @cached_property
    def target(self) -> str:
        return guess_target(self.table)

    def about(self, target: str) -> TargetFacts:
        if target not in self._facts:
            column = self.table[target]
            entity = entity_of(self.table, column)
            others = {str(name): other for name, other in self.table.items() if name not in (target, entity)}
            usable = usable_features(others)
            has_classes = holds_classes(column) and column.nunique() <= MAX_CLASSES
            self._facts[target] = TargetFacts(
                default_loss(self.table, target, usable),
                classes_of(column) if has_classes else [],
                kind_of(column) == "number",
                usable,
                entity,
            )
        return self._facts[target]

    def complete(self, spec: Spec) -> Spec:
        """The Spec with its open choices made, and without any that cannot apply to this table."""
        columns = list(self.table.columns)
        target = spec.target if spec.target in columns else self.target
        assert target is not None
        facts, loss = self.about(target), spec.settings["loss"]
        if loss is None or not facts.suits(loss):
            loss = facts.default_loss
        weights, groups = (
            name if name in columns and name != target else None for name in (spec.weights, spec.groups)
        )
        named = set(spec.features or ()) - {target}
        are_elsewhere = named and named.isdisjoint(columns)
        wanted = set(facts.usable if spec.features is None or are_elsewhere else spec.features)
        features = tuple(name for name in columns if name in wanted and name not in (target, weights, groups))
        positive, pairs = None, spec.pairs
        if FAMILIES[loss].for_classes and facts.classes:
            positive = spec.positive if spec.positive in facts.classes else facts.classes[0]
        if isinstance(pairs, tuple):
            pairs = tuple(filter(set(features).issuperset, pairs))
        numbers = [
            name for name in spec.monotone if name in features and kind_of(self.table[name]) == "number"
        ]
        return replace(
            spec.with_settings(loss=loss),
            target=target,
            positive=positive,
            features=features if wanted or spec.features is not None else None,
            weights=weights,
            groups=groups,
            monotone={name: spec.monotone[name] for name in numbers},
            pairs=pairs,
        )

    def with_features(self, spec: Spec, names: Sequence[str]) -> Spec:
        """The target keeps its standing as a feature, for when another column takes its place."""
        target = str(self.complete(spec).target)
        if spec.features is None:
            stays = why_unusable(target, self.table[target]) is None
        else:
            stays = target in spec.features
        return replace(spec, features=(*names, target) if stays else tuple(names))


def default_loss(table: pd.DataFrame, target: str, features: list[str]) -> str:
    """The one that `gbviz.fit` would pick. Features bear on it only if they make a dated series."""
    dated = any(kind_of(table[name]) == "date" for name in features)
    try:
        training = Training(table, target, features if dated else features[:1], learner="linear", rounds=0)
    except InputError:  # the fit itself will say what is wrong
        return "logistic" if holds_classes(table[target]) else "squared"
    return training.model.settings.loss
