"""Files and cells arrive as people bring them."""

from playwright.sync_api import expect

from tests.browser.driver import QUICK


def test_cells_copied_to_the_clipboard_and_pasted_with_the_keyboard(visit):
    rows = [("Shop", "Area", "Sales"), *((f"S {k % 3}", f"{k},5", f"1.{k:02}0,00&nbsp;€") for k in range(20))]
    rows.append(("Gesamt", "200", "21.900,00&nbsp;€"))
    html = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    visitor = visit(QUICK)
    source = visitor.context.new_page()
    source.set_content(f"<table>{html}</table>")
    source.keyboard.press("ControlOrMeta+A")
    source.keyboard.press("ControlOrMeta+C")
    source.close()
    visitor.press("Paste cells instead").page.get_by_role("textbox").press("ControlOrMeta+V")
    text = visitor.press("Use these cells").open("Data").text
    for fact in ("20 rows, 3 columns", "Skipped as totals: row 22", "0.5 to 19.5", "1000 to 1190"):
        assert fact in text
    box = visitor.open("Watch").press("Paste cells instead").page.get_by_role("textbox")
    box.fill("面积\t价格\n" + "".join(f"{k}.5\t{k * k}\n" for k in range(20)))
    assert "价格 is" in visitor.press("Use these cells").text


def test_a_guessed_encoding_is_put_right_from_watch(visit):
    text = "Город;Доход\n" + "".join(f"{['Омск', 'Тверь'][k % 2]};{k * k}\n" for k in range(20))
    visitor = visit(QUICK).upload("города.csv", text.encode("cp1251"))
    assert "was assumed, which gives" in visitor.text
    visitor.choose("Other readings of the letters", "“Город”")
    expect(visitor.page.get_by_text("was assumed")).to_have_count(0)
    assert visitor.value("Target") == "Доход"
