"""The leading effects, growing side by side."""

from collections.abc import Sequence

import numpy as np

from gbviz.analysis.effects import ranked_terms
from gbviz.boosting.problem import Term
from gbviz.player.animation import Animation
from gbviz.player.serialize import Frames
from gbviz.present.panels import Chart, Tiles
from gbviz.present.ranges import union
from gbviz.present.theme import Limits, term_colour, tile

SETTLED_BY = 35  # the round whose effects the first y axis is made for
HEADROOM = 1.25  # when they outgrow it
MARGIN = 0.08  # so that a diamond at the edge of a small tile is whole
LEADERS = 5  # the sixth tile goes to the latest winner


def effect_ranges(animations: Sequence[Animation]) -> list[tuple[int, Limits]]:
    """The y range from each of a few rounds on. A curve's thin ends, where few rows are, may leave it."""
    last = max(animation.model.last_round for animation in animations)
    lows, highs = np.zeros(last + 1), np.zeros(last + 1)
    for animation in animations:
        for term, (rounds, effects) in animation.effects.items():
            picture = animation.picture(term)
            if not picture.shades:
                values = picture.flat(effects)[:, picture.bulk(animation.x)]
                lows[rounds] = np.minimum(lows[rounds], values.min(axis=1))
                highs[rounds] = np.maximum(highs[rounds], values.max(axis=1))
    lows, highs = np.minimum.accumulate(lows), np.maximum.accumulate(highs)
    ranges = [(0, (float(lows[: SETTLED_BY + 1][-1]), float(highs[: SETTLED_BY + 1][-1])))]
    while len(ranges) < 12:
        low, high = ranges[-1][1]
        outside = np.flatnonzero(np.maximum(low - lows, highs - high) > 0.05 * (high - low))
        if not len(outside):
            break
        m = int(outside[0])
        ahead = min(4 * m, last)
        wider = max(lows[ahead], HEADROOM**2 * lows[m]), min(highs[ahead], HEADROOM**2 * highs[m])
        ranges.append((m, (float(wider[0]), float(wider[1]))))
    return [(m, (low - MARGIN * (high - low), high + MARGIN * (high - low))) for m, (low, high) in ranges]


def steady_order(animation: Animation) -> list[str]:
    """The leaders in the order that they had early on, so that they stay put while later rounds arrive."""
    model = animation.model
    early = ranked_terms(model, min(SETTLED_BY, model.last_round))
    return [model.term_name(term) for term in early if term in animation.ranked[:LEADERS]]


def effect_tiles(animation: Animation, ranges: list[tuple[int, Limits]], order: Sequence[str] = ()) -> Chart:
    """Terms named in `order` come first."""
    model, task, tiles = animation.model, animation.task, []
    everything, y = union(*(limits for _, limits in ranges)), task.effect_axis("", ranges[0][1])
    for term, (rounds, effects) in animation.effects.items():
        picture = animation.picture(term)
        values = picture.flat(effects)
        reach = max(float(np.abs(values[-1]).max()), 0.2 * float(np.abs(ranges[0][1]).max())) or 1
        frames = Frames(values, union(everything, (-reach, reach)), rounds)
        traces = picture.change(frames.view(lag=1), frames.view(), term_colour(term), reach)
        chart = tile(traces, *picture.axes(y, titled=False))
        tiles.append(Chart(chart, label=model.term_name(term), entrants=_lit_by(animation, term)))
    places = {name: k for k, name in enumerate(order)}
    tiles.sort(key=lambda one: places.get(one.label, len(places)))
    zooms = [(m, task.effect_axis("", limits), "") for m, limits in ranges[1:]]
    note = f"{task.effects_note} The winner is lit."
    return Chart(Tiles(tiles, task.key), note, "Leading effects", zooms=zooms)


def _lit_by(animation: Animation, term: Term) -> list[int]:
    """The winners on this term, and any that hand it their effect for want of one of their own."""
    learners = animation.model.ensemble.learners
    return [
        k
        for k, winner in enumerate(animation.winners)
        if winner.term == term
        or (term[0] in winner.term and learners[winner.rounds[0] - 1].shares().get(term))
    ]
