from gbviz.ui import cache
from gbviz.ui.cache import kept, remember


def test_a_result_that_two_runs_of_the_page_make_at_once_is_kept_once(monkeypatch):
    shelves = {}
    monkeypatch.setattr(cache, "_shelves", lambda: shelves)

    def overtaken():
        remember("runs", "key", lambda: "first to finish", 3)
        return "second to finish"

    assert remember("runs", "key", overtaken, 3) == "first to finish"
    assert kept("runs") == ["first to finish"]
