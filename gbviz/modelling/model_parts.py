"""What a model is made of, which is what its file holds."""

from dataclasses import dataclass, field

from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.families.family import Family
from gbviz.boosting.settings import Settings
from gbviz.modelling.features import Feature
from gbviz.modelling.findings import Findings, SavedFindings
from gbviz.modelling.inputs import Input
from gbviz.modelling.target import Target


@dataclass(eq=False, repr=False)
class ModelParts:
    target: Target
    columns: tuple[Feature, ...]  # the features, as the table has them
    inputs: tuple[Input, ...]  # as the contest has them
    settings: Settings
    family: Family
    ensemble: Ensemble
    # The rest arrives with the folds.
    validation_errors: list[float] = field(default_factory=list)  # rounds 0..M; empty when nothing is tested
    validation_spreads: list[float] = field(default_factory=list)  # their standard errors, with several folds
    picked_round: int | None = None
    findings: Findings = field(default_factory=SavedFindings)
