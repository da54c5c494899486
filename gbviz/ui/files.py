"""Files that come and go: a table, its replacement, and saved work. One that fails changes nothing."""

import inspect
from dataclasses import asdict, replace

from gbviz.errors import InputError
from gbviz.examples.lessons import LESSONS
from gbviz.examples.samples import is_todays_example
from gbviz.modelling import saved_work
from gbviz.modelling.spec import File, Setup
from gbviz.tables.read import read
from gbviz.tables.source import file_type
from gbviz.ui.place import Place
from gbviz.ui.state import Refusal, State
from gbviz.ui.table import columns_of, completed

ROW_OPTIONS = {"leave_out": None, "bring_back": None}  # these mean nothing in another file
SPELLING_OPTIONS = {"encoding": None, "separator": None}


def open_file(state: State, file: File) -> None:
    is_work = saved_work.is_saved_work(file)
    try:
        if is_work:
            _reopen(state, saved_work.from_bytes(file.data))
        elif successor := _as_replacement(state, file):
            if state.setup.file.example:
                state.open(successor)
            else:
                state.replace_table(successor)
        else:
            state.open(_checked(Setup(file)))
    except InputError as error:
        state.refusal = Refusal(
            file.name, str(error), file if not is_work and _may_be_a_table(file) else None
        )


def work_of(state: State) -> saved_work.Work:
    """With every choice made, so that it opens the same when gbviz would guess otherwise."""
    return saved_work.Work(completed(state.setup), tuple(map(completed, state.pins)), asdict(state.place))


def _checked(setup: Setup) -> Setup:
    completed(setup)
    return setup


def _may_be_a_table(file: File) -> bool:
    try:
        return bool(file_type(file.data) and file.data.strip())
    except InputError:
        return False


def _as_replacement(state: State, file: File) -> Setup | None:
    """The file with the choices made for the visitor's last table, if it has the same columns."""
    for old in state.own_tables[:1]:
        columns = set(columns_of(old))
        if len(columns) < 2:
            return None
        if file.data == old.file.data:
            return Setup(file, old.spec)
        spec = replace(old.spec, target=completed(old).spec.target).with_reading(**ROW_OPTIONS)
        afresh = replace(spec, reading={"formats": spec.formats})
        for attempt in (spec.with_reading(**SPELLING_OPTIONS), spec, afresh):
            if set(columns_of(Setup(file, attempt))) == columns:
                return Setup(file, attempt)
    return None


def _reopen(state: State, work: saved_work.Work) -> None:
    def revived(setup: Setup) -> Setup:
        if not setup.spec.reading.keys() <= inspect.signature(read).parameters.keys() - {"source"}:
            raise InputError("This saved work reads its table in a way that this gbviz does not know.")
        file = setup.file if is_todays_example(setup.file) else replace(setup.file, example=None)
        return _checked(Setup(file, setup.spec))

    setup, *pins = map(revived, (work.setup, *work.pins))
    state.open(setup)
    state.pins, state.place = tuple(pins), Place.read(work.place)
    for lesson in LESSONS.values():
        if lesson.setup.file == setup.file and [setup, *pins] == [
            *map(completed, (lesson.setup, *lesson.pins))
        ]:
            state.setup, state.pins = lesson.setup, lesson.pins
