from functools import cache

import pytest

import gbviz
from gbviz.analysis.advice import rival_settings
from gbviz.analysis.assessment import Assessment
from gbviz.boosting.settings import SETTINGS
from gbviz.examples.samples import SAMPLES, example_file
from gbviz.present.advice import advise
from gbviz.present.verdict import verdict
from tests.present.results import assessed


def follow(name):
    """A function from starting settings to the buttons pressed and the last result."""
    table = gbviz.read_table(example_file(name).data)
    table = table.iloc[:: len(table) // 2000 + 1]  # for speed
    fitted = cache(lambda **settings: assessed(table, table.columns[-1], **settings))

    def pressed(**settings):
        settings, buttons = {"learner": "spline", "rounds": 1000, "validation": "auto"} | settings, []
        while len(buttons) < 8:
            result = fitted(**settings)
            advice = advise(result, [])
            if not advice.button:
                advice = advise(result, [fitted(**settings | one).run for one in rival_settings(result.run)])
            if not advice.button:
                return buttons, result
            buttons.append(advice.button)
            settings |= advice.changes
        raise AssertionError(f"The advice goes on and on: {buttons}")

    return pressed


@pytest.mark.parametrize("sample", SAMPLES)
def test_following_the_advice_ends_in_a_verdict(sample):
    pressed = follow(sample)
    for learner in SETTINGS["learner"].choices:
        buttons, result = pressed(learner=learner)
        assert len(set(buttons)) == len(buttons)
        assert verdict(result).startswith("The model clearly beats") or (
            result.misses_saved(result.last_year).share < 0 and "but did worse" in verdict(result)
        )


def test_it_asks_for_a_test_then_rounds_then_a_learner_that_can_bend():
    buttons, result = follow("wave")(learner="linear", rounds=0, validation=0)
    assert buttons[:2] == ["Test it on held-out rows", "Run 100 rounds"]
    assert buttons[-1] == "Use the spline"
    elsewhere = advise(Assessment(result.run, 1), [])
    assert (elsewhere.button, elsewhere.changes) == ("Go to the best round", None)
