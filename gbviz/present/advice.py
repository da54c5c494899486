"""Judge's advice: one step at a time. Each makes the run longer or clearly better, so they come to an end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gbviz.analysis.advice import is_clearly_better, lead, more_rounds
from gbviz.analysis.assessment import Assessment
from gbviz.analysis.run import Run
from gbviz.boosting.settings import spell
from gbviz.present.verdict import about_rounds, lower_by


class Advice(NamedTuple):
    text: str
    button: str = ""  # none once it has settled
    changes: dict[str, Any] | None = None  # to the settings; pressing also goes to the best round


def advise(result: Assessment, rivals: Sequence[Run]) -> Advice:
    """`rivals` are the same run with other learners."""
    model, longer = result.model, more_rounds(result.run)
    if not result.is_tested:
        if model.settings.validation == "auto":
            return Advice("There are too few rows to hold any out.")
        return Advice("Cross-validation would show it.", "Test it on held-out rows", {"validation": "auto"})
    if result.m != model.best_round:
        return Advice(about_rounds(result), "Go to the best round")
    if longer and longer > model.last_round:
        text = "Held-out error was still falling at the last round."
        return Advice(text, f"Run {longer:,} rounds", {"rounds": longer})
    settled = (
        "Held-out error was still falling at the most rounds allowed." if longer else about_rounds(result)
    )
    if not all(rival.judged for rival in rivals):
        return Advice(f"{settled} Checking whether another learner does better…")
    leads = {
        one.model.settings.learner: lead(Assessment(one, one.model.best_round), result) for one in rivals
    }
    better = {learner: found for learner, found in leads.items() if found and is_clearly_better(found)}
    if better:
        learner = max(better, key=lambda learner: better[learner].share)
        text = f"Here {_name(learner)} does clearly better: {lower_by(better[learner])}."
        return Advice(text, f"Use {_name(learner)}", {"learner": learner})
    if not leads:
        return Advice(f"{settled} On a table this large, other learners are not tried unasked.")
    return Advice(f"{settled} No clear gain comes from {' or '.join(map(_name, leads))}.")


def _name(learner: str) -> str:
    return f"the {spell('learner', learner).lower()}"
