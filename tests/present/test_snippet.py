import pytest

import gbviz
from gbviz.modelling.model_file import to_json
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.present.snippet import snippet


@pytest.mark.parametrize(
    "settings", [{"df": None, "seed": 3}, {"learner": "tree", "depth": 2, "holdout": "last"}]
)
def test_the_snippet_reproduces_the_run(mixed, tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    mixed.rename(columns={"Sold": 'It\'s "sold"\\'}).to_csv("it's.csv", sep="|", index=False)
    reading = {"separator": "|", "sheet": None, "formats": {"Visits": gbviz.ColumnFormat("category")}}
    model = gbviz.fit(
        gbviz.read_table("it's.csv", **reading), 'It\'s "sold"\\', positive="no", rounds=20, **settings
    )
    spec, scope = Spec(reading, 'It\'s "sold"\\', "no", settings={"rounds": 20, **settings}), {}
    exec(snippet(Setup(File("it's.csv", b""), spec)), scope)
    assert to_json(scope["model"]) == to_json(model)
