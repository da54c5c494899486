"""The main drivers as sentences. Their numbers are averages of the table's own rows."""

from gbviz.analysis.contrasts import Contrast
from gbviz.analysis.drivers import Drivers, Finding
from gbviz.present.conditions import ConditionWriter
from gbviz.present.tasks import task_of
from gbviz.present.tasks.task import Task
from gbviz.present.words import capitalised, count, listed, told_apart

ASSOCIATION = (
    "The findings are averages over the training rows that have the features named. They are associations, "
    "and do not show that changing a feature would change the outcome."
)


def finding_sentences(drivers: Drivers) -> list[str]:
    """One for each of `drivers.findings`."""
    writer, task = ConditionWriter(drivers.run), task_of(drivers.model)
    return [_sentence(drivers, finding, writer, task) for finding in drivers.findings]


def plain_gap_sentence(drivers: Drivers) -> str:
    if not (gap := drivers.plain_gap):
        return ""
    text = _two_averages(gap, drivers.model.focus, ConditionWriter(drivers.run), task_of(drivers.model))
    return f"{text} That is more than chance would give, but too little to help much with single rows."


def _two_averages(found: Contrast, output: int, writer: ConditionWriter, task: Task) -> str:
    inside, outside = told_apart(task.amount, found.inside, found.outside)
    return (
        f"Where {writer.say(found.condition)} ({count(found.rows, 'row')}), "
        f"{task.observed(output, inside)}, against {outside} elsewhere."
    )


def _sentence(drivers: Drivers, finding: Finding, writer: ConditionWriter, task: Task) -> str:
    found, inputs = finding.contrast, [drivers.data.inputs[j] for j in finding.term]
    names = [writer.name(one)[0] for one in inputs]
    if isinstance(found, Contrast):
        text = _two_averages(found, finding.output, writer, task)
        way = f"{task.modelled} {'higher' if found.effect_is_higher else 'lower'}"
        if not found.is_clear:
            text += f" That could be chance. With the other features held equal, the model finds {way}."
        elif found.effect_is_higher != (found.inside > found.outside):
            way = "the opposite" if task.modelled == "it" else way
            text += f" With the other features held equal, the model finds {way}."
        twins = twins_note(drivers, inputs[0].source)
        return f"{text} {twins}".strip()
    inside, outside = told_apart(task.amount, found.within.inside, found.within.outside)
    other_inside, other_outside = told_apart(task.amount, found.elsewhere.inside, found.elsewhere.outside)
    return (
        f"{capitalised(listed(names))} matter together. Where {writer.say(found.given)}, "
        f"{task.observed(finding.output, inside)} if "
        f"{writer.say(found.within.condition)}, and {outside} if not. "
        f"In the other rows, the figures are {other_inside} and {other_outside}."
    )


def twins_note(drivers: Drivers, feature: int) -> str:
    names = [drivers.model.features[j] for j in drivers.twins_of(feature)]
    if not names:
        return ""
    return (
        f"{drivers.model.features[feature]} nearly repeats {listed(names)}, "
        f"so the credit may belong to {'either' if len(names) == 1 else 'any of them'}."
    )


def noise_note(drivers: Drivers) -> str:
    names = [
        drivers.model.features[j] for driver in drivers.ranked if not driver.is_real for j in driver.features
    ]
    if gap := drivers.plain_gap:
        names.remove(drivers.model.features[drivers.data.inputs[gap.condition.j].source])
    if not names or not drivers.assessment.is_tested:
        return ""
    # A column can go with the target and still add nothing, so the note must not call it unrelated.
    beyond = " to the other features" if len(names) < len(drivers.model.features) else ""
    adds = f"{listed(names, 6)} {'adds' if len(names) == 1 else 'add'}{beyond}"
    note = f"What {adds} cannot be told from noise. That does not rule out an effect."
    inputs = zip(drivers.data.inputs, drivers.run.problem.columns, strict=True)
    if held := [one.name for one, column in inputs if column.direction and one.name in names]:
        note += f" {listed(held)} may move the model one way only, so an effect the other way would not show."
    return note
