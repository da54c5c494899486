"""A family is a loss with its link. `FAMILIES` has them by the name that the `loss` setting takes."""

from gbviz.boosting.families.classes import Logistic, Multinomial
from gbviz.boosting.families.family import Family
from gbviz.boosting.families.numbers import Huber, Poisson, Squared
from gbviz.boosting.families.quantiles import Absolute, Quantile

FAMILIES: dict[str, type[Family]] = {
    "squared": Squared,
    "poisson": Poisson,
    "absolute": Absolute,
    "huber": Huber,
    "quantile": Quantile,
    "logistic": Logistic,
    "multinomial": Multinomial,
}
