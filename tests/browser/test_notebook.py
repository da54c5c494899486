from playwright.sync_api import expect

import gbviz
from tests.browser.driver import IN_DATA, PLAYER


def test_python_saves_the_same_replay_as_the_app(visit, mixed, tmp_path):
    path = tmp_path / "sales.csv"
    mixed[["Size", "Age", "Shop", "Amount"]].head(80).to_csv(path, index=False)
    visitor = visit(IN_DATA)
    visitor.upload(path.name, path.read_bytes())
    downloaded = visitor.open("Share").download("Download replay")
    gbviz.replay(gbviz.read_table(path), "Amount").save(tmp_path / "run.html")
    assert hash((tmp_path / "run.html").read_bytes()) == hash(downloaded)  # too long to be shown


def test_replays_play_apart_in_a_notebooks_cells(profile, mixed):
    title = '"><b>Sold</b> & more'
    cells = [gbviz.replay(mixed, "Sold", rounds=5, title=title), gbviz.replay(mixed, "Amount", rounds=5)]
    with profile.new_page() as page:
        errors = []
        page.on("request", lambda request: errors.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.set_content("".join(cell._repr_html_() for cell in cells))
        first, second = (page.frame_locator("iframe").nth(k) for k in range(2))
        expect(first.locator("h1")).to_have_text(title)
        expect(first.locator(PLAYER).first).to_have_attribute("data-drawn-round", "0")
        first.get_by_role("button", name="Play", exact=True).click()
        expect(first.locator(PLAYER).first).to_have_attribute("data-drawn-round", "5")
        expect(second.locator(PLAYER).first).to_have_attribute("data-drawn-round", "0")
        assert page.locator("b").count() == 0
        assert errors == []
