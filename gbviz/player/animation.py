"""Every number that moves while a run plays, for a fixed sample of rows."""

from functools import cached_property

import numpy as np

from gbviz.analysis.effects import is_additive, ranked_features
from gbviz.analysis.run import Run
from gbviz.boosting.terms.weak import Rows
from gbviz.player.serialize import Frames
from gbviz.present.axes import feature_axis, union, window

BYTES = 19_000_000  # for frames and features; the sentences and run charts take up to 4 MB more
MOST_ROWS = 1_400
FEWEST_ROWS = 50
MOST_CURVES = 10
ZOOM = 8


class Animation:
    def __init__(self, run: Run, share: float = 1) -> None:
        """`share` is this run's part of the bytes that a dashboard may take."""
        self.run, model, data = run, run.model, run.data
        features, frames = len(data.features), model.last_round + 1
        self.additive = is_additive(model)
        # What one round may cost, in int16s, decides how fine everything else is.
        allowance = share * BYTES / (2 * frames) / (1 + features / 400)
        detail = min(allowance / 6000, 1)
        points = 400 if features == 1 and detail > 0.15 else round(32 + 64 * detail)
        self.cells = round(56 * detail**0.5) if features == 2 else 0
        self.axes = [feature_axis(run, j, points) for j in range(features)]
        self.width = max(len(axis.grid) for axis in self.axes)
        affordable = max(int(allowance / 3 / self.width), 1)
        self.curved = ranked_features(model, model.last_round)[: min(MOST_CURVES, affordable)]
        fixed = self.cells**2 + self.width + sum(len(self.axes[j].grid) for j in self.curved)
        per_row = 2 * frames * (2 if self.additive else 3)
        per_row += sum(48 if axis.feature.is_date or len(axis.marks) else 16 for axis in self.axes)
        rows = int((share * BYTES - 2 * frames * fixed - 4500 * features) / per_row)
        rows = min(max(rows, FEWEST_ROWS), MOST_ROWS, len(data.y))

        trained = max(round(rows * data.n_train / len(data.y)), 1)
        rng = np.random.default_rng(0)
        self.train = np.sort(rng.choice(data.n_train, trained, replace=False))
        self.held = data.n_train + np.sort(rng.choice(data.n_held_out, rows - trained, replace=False))
        self.rows = np.concatenate([self.train, self.held])
        self._h = self._values(np.ascontiguousarray(data.x[:, self.rows]))
        self._f = self._accumulate(self._h)
        predicted = model.family.predict(self._f)
        self.limits = (0.0, 1.0) if model.positive else union(window(data.y), _over_rounds(predicted))
        self.predictions = Frames(predicted, self.limits)

    @property
    def sample_note(self) -> str:
        everything = len(self.run.data.y)
        return f" {len(self.rows):,} of {everything:,} rows drawn." * (len(self.rows) < everything)

    @cached_property
    def residuals(self) -> tuple[Frames, list[tuple[int, tuple[float, float]]]]:
        """g_m on the training rows, and its range from each of a few rounds on. Round 0 shows g_1."""
        before = self._f[np.maximum(np.arange(len(self._f)) - 1, 0), : len(self.train)]
        y = np.tile(self.run.data.y[self.train], len(before))
        g = self.run.model.family.gradient(y, before.ravel()).reshape(before.shape)
        ranges = [(0, _over_rounds(g))]
        # The axis stands still until the residuals are too small to see, and then closes in.
        reach = np.maximum.accumulate(np.maximum(g.max(axis=1), -g.min(axis=1))[::-1])[::-1]
        while len(small := np.flatnonzero((reach > 0) & (reach < np.abs(ranges[-1][1]).max() / ZOOM))):
            ranges.append((int(small[0]), (-reach[small[0]], reach[small[0]])))
        return Frames(g, ranges[0][1]), ranges

    def learners(self, j: int) -> Frames:
        """h_m rescaled to fit g_m, for the rounds that j won: on its grid, or on the rows for a deep tree."""
        rounds = [m for m, weak in enumerate(self.run.model.learners, 1) if weak.feature == j] or [0]
        h = (
            self._effects[0][rounds, : len(self.axes[j].grid)]
            if self.additive
            else self._h[rounds, : len(self.train)]
        )
        return Frames(h * np.array([0, *self.run.rescales])[rounds, None], self.residuals[1][0][1], rounds)

    def effect(self, j: int) -> np.ndarray:
        f = self._accumulate(self._effects[1][j][:, : len(self.axes[j].grid)])
        return f - self.run.model.start

    def curve(self, j: int) -> Frames:
        """The prediction along feature j, averaged over the other features."""
        means = np.array([0, *(weak.mean for weak in self.run.model.learners)])[:, None]
        f = self._accumulate(means + self._effects[1][j][:, : len(self.axes[j].grid)])
        return Frames(self.run.model.family.predict(f), self.limits)

    def surface(self, across: np.ndarray, up: np.ndarray) -> Frames:
        """The prediction at every pair of values of the two features, row by row."""
        f = self._accumulate(self._values(np.array([part.ravel() for part in np.meshgrid(across, up)])))
        return Frames(self.run.model.family.predict(f), self.limits)

    @cached_property
    def _effects(self) -> tuple[np.ndarray, dict[int, np.ndarray]]:
        """(rounds, width) h_m on its chosen feature's grid, and by curved feature its centred effect."""
        grid = Rows(np.array([np.resize(axis.grid, self.width) for axis in self.axes]))
        chosen = np.zeros((len(self._f), self.width))
        centred = {j: np.zeros_like(chosen) for j in self.curved}
        for m, weak in enumerate(self.run.model.learners, 1):
            for j in [weak.feature] if self.additive else weak.shares().keys() & centred.keys():
                chosen[m] = weak.effect(j, grid)
                if j in centred:
                    centred[j][m] = chosen[m] - weak.mean
        return chosen, centred

    def _values(self, x: np.ndarray) -> np.ndarray:
        """(rounds, points) h_m, with zeros for round 0."""
        rows, h = Rows(x), np.zeros((self.run.model.last_round + 1, x.shape[1]))
        for m, weak in enumerate(self.run.model.learners, 1):
            h[m] = weak.values(rows)
        return h

    def _accumulate(self, h: np.ndarray) -> np.ndarray:
        f = h * np.array([0, *self.run.model.steps])[:, None]
        f[0] = self.run.model.start
        return np.cumsum(f, axis=0, out=f)


def _over_rounds(frames: np.ndarray) -> tuple[float, float]:
    """One range for the whole run, so that the axis stands still."""
    rounds = np.unique(np.geomspace(1, len(frames), 8).round().astype(int)) - 1
    return union(*(window(frames[m]) for m in rounds))
