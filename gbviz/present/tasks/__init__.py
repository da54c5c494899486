"""One presenter for each task: all the wording and drawing that depends on what is predicted."""

from gbviz.modelling.model import Model
from gbviz.present.tasks.classes import SeveralClasses, TwoClasses
from gbviz.present.tasks.numbers import Amount, Number
from gbviz.present.tasks.task import Task

TASKS: dict[str, type[Task]] = {
    "number": Number,
    "amount": Amount,
    "two classes": TwoClasses,
    "several classes": SeveralClasses,
}


def task_of(model: Model) -> Task:
    return TASKS[model.family.task](model)
