from types import SimpleNamespace

from gbviz.ui import widgets


def test_only_a_real_change_of_the_current_widget_is_stored(monkeypatch):
    session, stored = {}, []
    monkeypatch.setattr(widgets.st, "session_state", session)

    def draw(value):
        drawn = SimpleNamespace()
        widgets.bound(lambda label, **options: vars(drawn).update(options), "", "table", value, stored.append)
        return drawn

    def report(widget, value):
        session[widget.key] = value
        widget.on_change()

    first = draw("sample")
    report(first, "sample")
    second = draw("upload")
    report(first, "sample")
    assert (stored, second.value) == ([], "upload")
    for value in ("toy", "upload"):  # there and back, before the page is drawn again
        report(second, value)
    assert stored == ["toy", "upload"]
