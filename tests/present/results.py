from gbviz.analysis.assessment import Assessment
from gbviz.analysis.run import Run


def assessed(table, target, **options):
    """A finished run at its best round."""
    run = Run(table, {"target": target, "rounds": 150} | options)
    run.judge()
    return Assessment(run, run.model.best_round)
