import re
from operator import ge, gt, le, lt

import numpy as np
import pandas as pd
import pytest

from gbviz.analysis.run import Run
from gbviz.boosting.learners import LEARNERS
from gbviz.boosting.losses import LOSSES
from gbviz.present.narration import sentences
from gbviz.present.words import name_and_unit, number

COMPARISONS = {"above": gt, "at least": ge, "or later": ge, "under": lt, "at most": le, "or earlier": le}
SENTENCE = re.compile(
    r"Round (\d+): the model .*too (low|high) where (.+), so it (raised|lowered) "
    r".* by (up to )?([\d.e−]+).*?\. "
    r".* (?:(fell|rose) from ([\d.]+) to|stayed at about) ([\d.]+)\."
)


def rows_where(condition, table):
    """Reads a condition as a person would, from the table itself."""
    rows = np.ones(len(table), bool)
    for clause in re.split(rf" and (?=(?:{'|'.join(table)}) is)", condition):
        name, said = clause.split(" is ")
        column = table[name]
        if name == "Shop":
            rows &= column.fillna("missing").isin(re.split(", | or ", said))
            continue
        parse = pd.Timestamp if name == "Day" else lambda text: float(text.replace("−", "-"))
        values = [parse(text) for text in re.findall(r"−?\d[\d.:-]*(?: \d\d:[\d:]+)?", said)]
        holds = column.isin(values) | (column.notna() & said.endswith("known"))
        if "between" in said:
            holds = column.between(*values)
        for words, compare in COMPARISONS.items():
            if words in said:
                holds = compare(column, values[0])
        rows &= holds | (column.isna() & said.startswith("missing"))
    return rows


def agrees(spoken, exact):
    return abs(float(spoken) - exact) <= 0.51 * 10.0 ** -len(spoken.partition(".")[2])


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("loss", LOSSES)
def test_every_sentence_is_true(mixed, options_for, loss, learner):
    run = Run(mixed, options_for(loss, learner=learner, rounds=25))
    run.advance()
    model, train, y = (
        run.model,
        mixed.iloc[run.data.positions[: run.data.n_train]],
        run.data.y[: run.data.n_train],
    )
    f = [model.raw_score(train, round=m) for m in range(model.last_round + 1)]
    errors = model.history.train_error ** (0.5 if loss == "squared" else 1)
    for m, sentence in enumerate(sentences(run)[1:], 1):
        said, wrong, condition, verb, up_to, size, went, before, after = SENTENCE.match(sentence).groups()
        rows, sign = rows_where(condition, train), 1 if wrong == "low" else -1
        change = sign * (model.loss.predict(f[m]) - model.loss.predict(f[m - 1]))[rows]
        change *= 100 if loss == "logistic" else 1
        assert (int(said), verb) == (m, "raised" if sign > 0 else "lowered")
        assert sign * model.loss.gradient(y, f[m - 1])[rows].sum() > 0
        assert float(size.replace("−", "-")) == pytest.approx(
            change.max() if up_to else change.mean(), rel=0.051
        )
        assert not up_to or change.min() > -1e-12
        assert agrees(after, errors[m])
        assert went is None or (went == "fell" and agrees(before, errors[m - 1]) and before != after)


def test_says_when_held_out_error_rises(mixed, options_for):
    run = Run(mixed, options_for(learner="tree", depth=6, rounds=200, learning_rate=0.5))
    run.advance()
    best = run.model.best_round
    assert "best round" in sentences(run)[best]
    assert f"has risen since round {best}" in sentences(run)[-1]
    assert not any("risen" in sentence for sentence in sentences(run)[: best + 1])


def test_speaks_in_the_columns_units():
    table = pd.DataFrame({"Age (days)": np.arange(40.0), "Strength (MPa)": [10.0] * 30 + [30.0] * 10})
    run = Run(
        table,
        {"target": "Strength (MPa)", "loss": "squared", "learner": "tree", "validation": 0, "rounds": 1},
    )
    run.advance()
    assert "Strength is 15 MPa" in sentences(run)[0]
    assert sentences(run)[1] == (
        "Round 1: the model was guessing too low where Age is at least 30 days, so it raised those "
        "predictions by up to 3 MPa. Typical error fell from 8.66 to 6.93."
    )


def test_words():
    assert [number(x) for x in (0, 1234.5, -0.012345, 1e6, 2.5e-9)] == [
        "0",
        "1234",
        "−0.0123",
        "1,000,000",
        "2.5e−09",
    ]
    assert [name_and_unit(x) for x in ("价格（元）", "C6H6(GT)")] == [("价格", " 元"), ("C6H6(GT)", "")]
