"""Python that reproduces a run."""

from gbviz.modelling.spec import Setup


def snippet(setup: Setup) -> str:
    spec = setup.spec
    reading = "".join(f", {name}={value!r}" for name, value in spec.read_options().items())
    lines = [
        "import gbviz",
        *(["from gbviz import ColumnFormat"] if spec.formats else []),
        "",
        f"table = gbviz.read_table({setup.file.name!r}{reading})",
        "model = gbviz.fit(",
        "    table,",
        *(f"    {name}={value!r}," for name, value in spec.fit_options().items()),
        ")",
        "print(model.history.loc[model.best_round])",
    ]
    return "\n".join(lines) + "\n"
