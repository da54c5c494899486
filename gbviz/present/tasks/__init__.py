"""One presenter for each task: all the wording, scoring and drawing that depends on what is predicted."""

from gbviz.boosting.families import FAMILIES
from gbviz.modelling.model import Model
from gbviz.present.tasks.numbers import Amount, Number, Percentile
from gbviz.present.tasks.several_classes import SeveralClasses
from gbviz.present.tasks.task import Task
from gbviz.present.tasks.two_classes import TwoClasses

TASKS: dict[str, type[Task]] = {
    "number": Number,
    "amount": Amount,
    "quantile": Percentile,
    "two classes": TwoClasses,
    "several classes": SeveralClasses,
}


def task_for(loss: str) -> type[Task]:
    """A loss may have a presenter of its own. Otherwise its task decides."""
    return TASKS.get(loss, TASKS[FAMILIES[loss].task])


def task_of(model: Model) -> Task:
    return task_for(model.settings.loss)(model)
