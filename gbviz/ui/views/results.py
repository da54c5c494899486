"""What the result views share."""

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.drivers import Drivers
from gbviz.analysis.run import Run
from gbviz.ui.cache import remember


def assessment_of(run: Run, m: int) -> Assessment:
    return remember("assessment", (run.id, m), lambda: Assessment(run, m))


def drivers_of(run: Run, m: int) -> Drivers:
    return remember("drivers", (run.id, m), lambda: Drivers(assessment_of(run, m)))
