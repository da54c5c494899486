"""Test error at default settings on real tables, beside CatBoost's and EBM's stored results."""

import numpy as np
import pandas as pd

import gbviz
from benchmarks.common import geometric_mean, header, row
from benchmarks.peers import stored
from benchmarks.real_tables import NOT_TUNED_ON, TUNED_ON, Case, load

RANGES_FROM = 1000  # rows


def measure(case: Case, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    model = gbviz.fit(train, case.target)
    predicted = model.predict_proba(test)[case.classes] if case.classes else model.predict(test)
    result = {"error": case.error(test, predicted), "held": np.nan}
    if not case.classes and len(case.table) > RANGES_FROM:
        ranges = model.predict_range(test)
        result["held"] = test[case.target].between(ranges.low, ranges.high).mean()
    return result | {"pairs": len(model.pairs)}


def main() -> None:
    peers, results = {"CatBoost": stored("catboost"), "EBM": stored("ebm")}, {}
    for title, entries in (("Not tuned on", NOT_TUNED_ON), ("Tuned on", TUNED_ON)):
        header(title, "Classes", "gbviz", "Pairs", *(f"Over {peer}" for peer in peers), "80% range held")
        for case in (load(*entry) for entry in entries):
            ours = pd.DataFrame([measure(case, *split) for split in case.splits()]).mean()
            results[title, case.name] = ours
            ratios = [
                f"{ours.error / own[case.name]['error']:.3f}" if case.name in own else ""
                for own in peers.values()
            ]
            held = "" if np.isnan(ours.held) else f"{ours.held:.0%}"
            row(
                f"`{case.name}`",
                len(case.classes) or "",
                f"{ours.error:.4g}",
                f"{ours.pairs:.0f}",
                *ratios,
                held,
            )
    header("Peer", "Tables", "Error", "Median", "Worst", "Won", "Lost")
    for peer, theirs in peers.items():
        for titles in (["Not tuned on"], ["Tuned on"], ["Not tuned on", "Tuned on"]):
            errors = np.array(
                [
                    ours.error / theirs[name]["error"]
                    for (title, name), ours in results.items()
                    if title in titles and name in theirs
                ]
            )
            figures = [
                f"{figure:.3f}" for figure in (geometric_mean(errors), np.median(errors), errors.max())
            ]
            which = f"{len(errors)} {titles[0].lower() if len(titles) == 1 else 'in all'}"
            row(peer, which, *figures, (errors < 1).sum(), (errors > 1).sum())


if __name__ == "__main__":
    main()
