"""Python that reproduces a run."""

from typing import Any

from gbviz.modelling.model import Model


def snippet(file_name: str, read_options: dict[str, Any], model: Model) -> str:
    reading = "".join(
        f", {name}={value!r}" for name, value in read_options.items() if value not in (None, {})
    )
    arguments = {"target": model.target.name, "features": model.features, "positive": model.positive}
    arguments = {name: value for name, value in arguments.items() if value is not None}
    lines = [f"    {name}={value!r},\n" for name, value in (arguments | model.settings.in_effect()).items()]
    return (
        "import gbviz\n"
        + "from gbviz import ColumnFormat\n" * bool(read_options.get("formats"))
        + f"\ntable = gbviz.read_table({file_name!r}{reading})\n"
        + f"model = gbviz.fit(\n    table,\n{''.join(lines)})\n"
        + "print(model.history.loc[model.best_round])\n"
    )
