import numpy as np
import pandas as pd

import gbviz
from gbviz.analysis.effects import leading_terms, ranked_terms


def test_a_slight_real_effect_leads_noise_that_wins_late_rounds():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(400, 4))).add_prefix("x").assign(flag=rng.integers(0, 2, 400))
    table["y"] = table.x0 + 0.5 * table.flag + rng.normal(size=400)
    model = gbviz.fit(table, "y", validation=0, pairs=0)
    assert model.term_name(ranked_terms(model, 1000)[1]) != "flag"
    assert [model.term_name(term) for term in leading_terms(model)[:2]] == ["x0", "flag"]
