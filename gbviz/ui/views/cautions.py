"""What a visitor should know before trusting any view."""

from functools import partial

from gbviz.analysis.run import Run
from gbviz.modelling.roles import gives_target_away
from gbviz.present.words import count, listed
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.table import Table, read_again
from gbviz.ui.text import say
from gbviz.ui.views.reading import confirm_encoding


def draw(state: State, table: Table, run: Run) -> None:
    if (lesson := state.lesson) and state.place.view in ("Watch", "Compare"):
        say(lesson.watch, "note", f"{lesson.title}.")
    confirm_encoding("own", table.reading, state.spec, partial(read_again, state))
    cautions = [question.message for question in table.reading.questions[:1]]
    if cautions:
        cautions.append("You can choose in the Data view.")
    cautions += table.reading.alerts
    if totals := table.reading.totals:
        cautions.append(f"Left out: {count(totals, 'row')} of totals, listed in the Data view.")
    if skipped := len(table.frame) - len(run.data.positions):
        cautions.append(f"Left out: {count(skipped, 'row')} without a target.")
    key = table, run.model.target, run.model.features
    if leaks := remember("leaks", key, lambda: _leaks(run)):
        cautions.append(
            f"The target can be read almost exactly from {listed(leaks, joint='or')} alone. "
            "Take it off the features if you would not know it in advance."
        )
    if cautions:
        say(" ".join(cautions), "warning")


def _leaks(run: Run) -> list[str]:
    data = run.data
    pairs = zip(data.features, data.encoded, strict=True) if len(data.features) > 1 else ()
    return [
        f"“{feature.name}”" for feature, x in pairs if gives_target_away(x, run.problem.y[run.model.focus])
    ]
