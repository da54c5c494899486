from gbviz.analysis.assessment import Assessment
from gbviz.analysis.run import Run


def assessed(table, target, file_rows=None, **options):
    """A finished run at its best round."""
    run = Run(table, {"target": target, "rounds": 150} | options, file_rows=file_rows)
    run.judge()
    return Assessment(run, run.model.best_round)
