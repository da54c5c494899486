"""What Explain and Judge say, without a browser."""

import re

from tests.ui.app import start, text_of


def test_weights_and_groups_are_named_beside_the_numbers_that_they_change():
    roles = {"sample": "concrete_strength", "weights": "Water (kg/m³)", "groups": "Cement (kg/m³)"}
    explained, judged = (
        text_of(start(view=view, feature="Age (days)", **roles)) for view in ("Explain", "Judge")
    )
    assert "weighted by Water" in explained
    assert "weighted by Water" in judged
    assert "the same Cement (kg/m³) were never split" in judged


def test_one_row_names_the_likeliest_class_when_another_is_in_focus():
    text = text_of(start(sample="penguins", view="Explain", part="One row", positive="Gentoo"))
    assert re.search(r"The likeliest class is Adelie, at [\d.]+%\. The actual value is Adelie", text)
