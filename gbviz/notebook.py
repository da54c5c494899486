"""A run's replay from Python: as a file, or in a notebook cell."""

import html
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from gbviz.analysis.run import Run
from gbviz.boosting.threads import one_blas_thread
from gbviz.errors import InputError
from gbviz.modelling.model import Model
from gbviz.player.replay import replay_html
from gbviz.present.tasks import task_of

CELL_HEIGHT = 900  # pixels: the player fits, and the effects are a scroll below it


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    model: Model
    title: str
    page: bytes

    def __repr__(self) -> str:
        return f"<gbviz replay: {self.title}, {self.model.last_round} rounds>"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.page)

    def _repr_html_(self) -> str:
        """In a frame, so that the player and the notebook each keep their own keys, styles and Plotly."""
        return (
            f'<iframe title="{html.escape(self.title)}" width="100%" height="{CELL_HEIGHT}" '
            f'style="border: 0" allow="fullscreen" srcdoc="{html.escape(self.page.decode())}"></iframe>'
        )


def replay(table: pd.DataFrame, target: str, *, title: str = "", **settings: Any) -> Replay:
    """Fit as `gbviz.fit` does, and make the replay that the app's Share view offers."""
    if not isinstance(title, str):
        raise InputError(f"title cannot be {title!r:.40}. Use text.")
    with one_blas_thread:
        run = Run(table, {"target": target, **settings})
        run.judge()
    title = title.strip() or task_of(run.model).title
    return Replay(run.model, title, replay_html(run, run.model.best_round, title=title))
