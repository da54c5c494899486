"""A fit as the app needs it: resumable, and noting as it goes what only the rounds' rows can tell."""

import threading
import time
import uuid
from typing import Any

import numpy as np
import pandas as pd

from gbviz.analysis.regions import Region, Regions
from gbviz.boosting.kernels import dot
from gbviz.examples.toys import Truth
from gbviz.modelling.training import Training


class Run:
    def __init__(self, table: pd.DataFrame, options: dict[str, Any], truth: Truth | None = None) -> None:
        """`options` are the arguments of `gbviz.fit`."""
        self.id = uuid.uuid4().hex
        self.table, self.truth = table, truth
        training = Training(table, **options)
        self.model, self.data, self.learner = training.model, training.data, training.learner
        self.regions: list[Region | None] = []
        self.rescales: list[float] = []  # the multiple of each h_m that fits g_m best
        self.largest_changes: list[float] = []  # in any training row's prediction
        self.lock = threading.Lock()  # a cancelled page may still be finishing its slice
        self._rounds, self._finder = training.rounds(), Regions(self.data)
        self._predicted = self.model.family.predict(np.full(self.data.n_train, self.model.start))

    def advance(self, seconds: float = np.inf) -> bool:
        """Fit for about this long. Returns whether the run is complete."""
        with self.lock:
            deadline = time.monotonic() + seconds
            for played in self._rounds:
                before, self._predicted = (
                    self._predicted,
                    self.model.family.predict(played.f[: len(played.g)]),
                )
                self.regions.append(self._finder.busiest(played.weak, played.g, before, self._predicted))
                self.largest_changes.append(float(np.abs(self._predicted - before).max()))
                self.rescales.append(dot(played.g, played.h) / (dot(played.h, played.h) or 1))
                if time.monotonic() > deadline:
                    return False
            return True

    def true_curve(self, j: int, values: np.ndarray) -> np.ndarray | None:
        """A toy table's true mean along one feature, averaged over the others."""
        if self.truth is None or self.model.positive is not None:
            return None
        rows = self.table.head(400)
        probes = pd.DataFrame(np.tile(rows.to_numpy(float), (len(values), 1)), columns=rows.columns)
        probes[self.model.features[j]] = np.repeat(values, len(rows))
        return np.asarray(self.truth(probes)).reshape(len(values), -1).mean(axis=1)
