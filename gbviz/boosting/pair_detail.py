"""How fine a pair's surface is, and how its coefficients are shared between its two inputs."""

from gbviz.boosting.problem import Problem, Term
from gbviz.boosting.terms.bins import Sorted
from gbviz.boosting.terms.least_squares import Fitter
from gbviz.boosting.terms.pairs import MOST_FUNCTIONS, pair_fitter
from gbviz.boosting.terms.sides import Grain, Side

DETAILS = ((10, 100), (14, 100), (22, 200), (22, 400))  # hats a side, and surfaces to combine
MOST_COEFFICIENTS = 484  # of one surface
MOST_OVER_CLASSES = 2000
FEWEST_HATS = 4  # beside a category of many levels
SHAPES_A_LEVEL = 4


class Surfaces:
    """Prepares one run's pairs, which share their sides."""

    def __init__(self, problem: Problem, grain: Grain) -> None:
        self.problem, self.grain = problem, grain
        self._columns: dict[int, Sorted] = {}
        self._sides: dict[tuple[int, int, Grain], Side] = {}

    def fitter(self, term: Term, detail: int) -> Fitter:
        hats, shapes = DETAILS[detail]
        room = min(MOST_COEFFICIENTS, MOST_OVER_CLASSES // self.problem.outputs)
        hats, levels = min(hats, int(room**0.5)), [self.problem.columns[j].levels for j in term]
        if min(levels) <= hats < max(levels):  # a slope for every shop is worth more than bends for a few
            count = min(max(levels), MOST_FUNCTIONS - 1, room // FEWEST_HATS)  # one is for missing values
            sizes = [count if own > hats else min(hats, room // count) for own in levels]
            shapes = max(shapes, SHAPES_A_LEVEL * count)
        else:  # beside an input of few values there is room for more
            is_few = [self._side(j, hats).basis.size <= hats // 2 for j in term]
            sizes = [hats, 2 * hats] if is_few[0] else [2 * hats, hats] if is_few[1] else [hats, hats]
        a, b = (self._side(j, size, any(levels)) for j, size in zip(term, sizes, strict=True))
        df = 3.3 * (self.problem.size / 2500) ** 0.3  # tuned in benchmarks/accuracy.py
        return pair_fitter(self.problem, a, b, max(df, 1.5), shapes)

    def _side(self, j: int, functions: int, by_level: bool = False) -> Side:
        """Each shop's own trend goes on. Beside a number or a cycle, that would mostly carry noise on."""
        if j not in self._columns:
            self._columns[j] = Sorted.of(self.problem.x[j], self.problem.weights)
        grain = self.grain._replace(goes_on=by_level and bool(self.problem.columns[j].trend_span))
        if (key := (j, functions, grain)) not in self._sides:
            self._sides[key] = Side.of(self.problem, j, self._columns[j], functions, grain)
        return self._sides[key]
