"""In Predict: the next periods of a dated series."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from gbviz.analysis.future import Future, needed
from gbviz.analysis.predictions import Predictions, predict_new
from gbviz.analysis.run import Run
from gbviz.analysis.split_dates import calendar_columns
from gbviz.modelling.evidence import AtRound
from gbviz.modelling.features import encode_table
from gbviz.modelling.inputs import DAY
from gbviz.modelling.series import FEWEST_DATES
from gbviz.present.forecast import IF_GAPS_ARE_0, about_closed, about_gaps, forecast_panel, members
from gbviz.present.predictions import beside, prediction_table
from gbviz.present.tasks import task_of
from gbviz.present.verdict import forecast_warning
from gbviz.present.words import count, listed
from gbviz.tables.download import form_of
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.periods import is_named_as_period, is_named_as_year
from gbviz.tables.read import Reading
from gbviz.ui import dashboards
from gbviz.ui.cache import remember
from gbviz.ui.state import State
from gbviz.ui.table import read_again, table_of
from gbviz.ui.text import say
from gbviz.ui.views.ranking import A_PAGE, prediction_formats
from gbviz.ui.views.results import assessment_of


def is_offered(run: Run) -> bool:
    return run.data.series is not None and task_of(run.model).can_be_forecast


def is_ahead(run: Run, predictions: Predictions) -> bool:
    """Whether these rows all come after the series' last date."""
    if not (is_offered(run) and (series := run.data.series)):
        return False
    stamps = predictions.encoded[series.date, predictions.by >= 0]
    return len(stamps) > 0 and bool((stamps > series.dates[-1]).all())


def say_why_not(state: State, run: Run) -> None:
    """For a table that has to do with time, but is no series as it is read."""
    if run.data.series or not task_of(run.model).can_be_forecast:
        return
    if names := remember("calendar", run.id, lambda: calendar_columns(run.table, run.data)):
        quoted = listed([f"“{name}”" for name in names])
        spec = state.spec.with_format(names[-1], ColumnFormat("date"))
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"To carry a trend into the future, {quoted} must be read as dates.")
            st.button("Read as dates and forecast", on_click=read_again, args=[state, spec])
        return
    features = run.model.features
    is_apart = any(map(is_named_as_year, features)) and any(map(is_named_as_period, features))
    if is_apart or any(one.part for one in run.data.inputs):
        say(
            f"There is no forecast of next periods, which needs at least {FEWEST_DATES} evenly spaced dates "
            "with one row each, or one for each shop, product or the like."
            + (
                " Write the months of fiscal years, or weeks that are not ISO’s, as dates in one column."
                if is_apart
                else ""
            ),
            "muted",
        )


def draw(state: State, run: Run, at: AtRound) -> None:
    def download(label: str, name: str, table: Callable[[], pd.DataFrame]) -> None:
        data, file = lambda: form.write(table()), name + form.suffix
        st.download_button(label, data, file, form.media_type, type="primary", on_click="ignore")

    model, reading = run.model, table_of(state.setup).reading
    form = form_of(reading)
    future = remember("future", run.id, lambda: Future(run, _keys_as_written(run, reading)))
    unknown = needed(model, run.data, at.m)
    planned = remember("planned", (future, unknown), lambda: future.planned(unknown))
    is_planned = bool(unknown and len(planned))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        periods = 0 if is_planned else _periods(state, future)
        rows = (
            planned
            if is_planned
            else remember("future rows", (future, periods), lambda: future.rows(periods))
        )
        if unknown and not is_planned:
            download("Download the dates to fill in", "future", lambda: rows.reset_index(drop=True))
            alone = [future.date, *future.keys]
            st.button("Forecast from the dates alone", on_click=lambda: state.edit(features=alone))
        else:
            ranges = at.ranges if run.data.tests_later_rows else None
            predictions = remember(
                "forecast",
                (future, periods, at.m),
                lambda: predict_new(model, at.m, encode_table(model.columns, rows), ranges),
            )
            added, gaps = prediction_table(predictions), "" if is_planned else about_gaps(future)
            if gaps:
                added[IF_GAPS_ARE_0] = predictions.predicted * future.filled[rows.index]
            table = beside(rows[[future.date, *future.keys]].reset_index(drop=True), added)
            download("Download the forecast", "forecast", lambda: table)
    names = listed([f"“{name}”" for name in unknown], 6) if unknown else ""
    if is_planned:
        say(f"These are the file’s later rows that have {names}, but no {model.target.name} yet.")
    elif unknown:
        say(
            f"This model also uses {names}, whose future only you can supply. Fill in the sheet of the next "
            f"{count(periods, 'period')}, and upload it above as new rows."
        )
        return
    if not run.data.trained.all():
        say(
            "The rows held out were not trained on. Cross-validation would forecast from all of them.",
            "warning",
        )
    for warning in filter(None, (forecast_warning(assessment_of(run, at.m)), gaps)):
        say(warning, "warning")
    if not is_planned and (closed := about_closed(future)):
        say(closed, "muted")
    chart(run, predictions)
    _list(table, future, predictions)


def _keys_as_written(run: Run, reading: Reading) -> pd.DataFrame:
    """The table, in which shop 007 is still that even if it was read as a number."""
    assert run.data.series
    keys = [run.data.features[j] for j in run.data.series.keys]
    if not (numbered := [key.name for key in keys if not key.is_category]):
        return run.table
    cells = reading.cells()
    return run.table.assign(**{name: cells[name] for name in numbered if cells[name].str.match(r"0\d").any()})


def _periods(state: State, future: Future) -> int:
    return st.number_input(
        "Periods ahead",
        1,
        future.most_periods,
        future.usual_periods,
        key=f"periods-{state.setup.file.digest}-{future.most_periods}",
        persist_state="session",
        width=160,
    )


def _list(table: pd.DataFrame, future: Future, predictions: Predictions) -> None:
    shown, own = table.head(A_PAGE), 1 + len(future.keys)
    looks = prediction_formats(predictions)
    formats = dict(zip(shown.columns[own:], [*looks, looks[0] | {"label": IF_GAPS_ARE_0}], strict=False))
    if not (future.series.dates % DAY).any():
        formats[future.date] = st.column_config.DateColumn(format="YYYY-MM-DD")
    st.dataframe(
        shown.astype(dict.fromkeys(future.keys, "str")),
        width="content",
        hide_index=True,
        column_config=formats,
    )
    if len(shown) < len(table):
        say(f"The first {len(shown):,} rows are shown. The download has all {len(table):,}.", "muted")


def chart(run: Run, predictions: Predictions) -> None:
    series = run.data.series
    assert series
    keys = remember("members", predictions, lambda: members(run, series, predictions))
    name = st.selectbox("Series", list(keys), width=320) if len(keys) > 1 else next(iter(keys))
    dashboards.charts(
        "forecast-chart",
        (predictions, name),
        lambda: [forecast_panel(run, series, predictions, name, keys[name])],
        1,
    )
