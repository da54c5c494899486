"""The stage of a round in which every entrant offers a learner for the residuals."""

import numpy as np

from gbviz.analysis.round_detail import RoundDetail
from gbviz.boosting.ensemble import along
from gbviz.boosting.problem import Term
from gbviz.boosting.terms.weak import Weak
from gbviz.present.kinds import kind_of
from gbviz.present.panels import Chart, Panel, Stage, Table, Tiles, panel
from gbviz.present.pictures import picture_of
from gbviz.present.ranges import window
from gbviz.present.tasks import task_of
from gbviz.present.theme import (
    LEARNER,
    Figure,
    axis,
    figure,
    term_colour,
    tile,
)
from gbviz.present.ticks import names_axis, number_axis
from gbviz.present.words import number

MOST_DOTS = 600
MOST_CANDIDATES = 12


def contest_stage(this: RoundDetail) -> Stage:
    model, scores, terms, winner = this.run.model, this.scores, this.contest.terms, this.winner
    # Rounding may reorder a dead heat, which must not unseat the entrant that really won.
    ranked = sorted(range(len(terms)), key=lambda k: -scores[k] * (1.000001 if k == winner else 1))
    shown = ranked[:MOST_CANDIDATES]
    candidates, inputs = {k: this.candidate(k) for k in {*shown, winner}}, [one.name for one in model.inputs]
    names = [model.term_name(term) for term in terms]
    for k, weak in candidates.items():
        names[k] = weak.name(inputs) if weak else names[k]

    why = f"“{names[winner]}” wins, explaining {_share(scores[winner])} of them"
    if ranked[0] != winner:
        why += f": “{names[ranked[0]]}” scores higher, but cannot lower the loss"
    elif len(ranked) > 1:
        why += f" against {_share(scores[ranked[1]])} for “{names[ranked[1]]}”"
    bars = _score_bars([names[k] for k in shown], scores[shown], [term_colour(terms[k]) for k in shown])
    everyone = Table(["Entrant", "Explains"], [[names[k], _share(scores[k])] for k in ranked])
    tiles = [
        Chart(
            residual_chart(this, terms[k], candidates[k], small=True).figure,
            _share(scores[k]),
            names[k],
            [k],
        )
        for k in shown
    ]
    who = "each feature, and each pair that has joined," if max(map(len, terms)) > 1 else "each feature"
    left = number(this.squares * (1 - scores[winner]), 6)
    return Stage(
        "2 · The contest",
        f"Then {who} offers {kind_of(this.weak).offer} to match the residuals. {why}.",
        f"score = 1 − Σ(g − h)² / Σg² ≈ 1 − {left} / {number(this.squares, 6)} = {_share(scores[winner])}",
        [
            Panel(
                "Scores",
                [
                    Chart(bars, "On all training rows, with close values grouped.", "Chart"),
                    Chart(everyone, "", "Values"),
                ],
            ),
            panel(
                "The best candidates",
                Tiles(tiles, task_of(model).key, winner),
                "Each over a sample of the residuals.",
                wide=True,
            ),
        ],
    )


def _share(score: float) -> str:
    return f"{number(100 * score)}%" if score >= 1e-7 or score <= 0 else "under 0.00001%"


def _score_bars(names: list[str], shares: np.ndarray, colours: list[str]) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": list(range(len(names))),
        "marker": {"color": colours},
        "text": [_share(share) for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    x = axis(range=[0, 1.7 * float(shares.max()) or 1], visible=False, fixedrange=True)
    return figure([bars], x, names_axis(names), margin={"l": 0, "r": 4, "t": 4, "b": 4})


def sample_of(this: RoundDetail, most: int) -> np.ndarray:
    rows = len(this.shares)
    return np.random.default_rng(0).choice(rows, min(rows, most), replace=False)


def residual_chart(
    this: RoundDetail, term: Term, candidate: Weak | None = None, small: bool = False
) -> Chart:
    picture = picture_of(this.run, term, most_levels=100)
    shown = sample_of(this, (MOST_DOTS // 2 if small else MOST_DOTS) // len(picture.outputs))
    limits = window(this.g[:, sample_of(this, MOST_DOTS // 2 if small else MOST_DOTS)].ravel())
    g = this.g[:, shown]
    points = picture.residuals(this.run.trained.x[:, shown], dict(enumerate(g)), 2 * float(g.std()) or 1)
    entry = []
    if candidate:
        values = picture.flat(kind_of(candidate).entry(along(term, picture.grid)))
        entry = picture.traces(values, LEARNER, width=2.4, reach=float(np.abs(values).max()) or 1)
    if small:
        points = [trace | {"name": "", "marker": trace["marker"] | {"size": 3.5}} for trace in points]
        return Chart(
            tile(picture.over_residuals(entry, points), *picture.axes(number_axis("", limits), False))
        )
    return Chart(figure(points, *picture.axes(number_axis("Residual g", limits))), picture.note)
