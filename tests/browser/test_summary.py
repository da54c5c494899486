"""From an upload to something to hand over."""

import base64
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import IN_DATA

RNG = np.random.default_rng(0)
CALLS, SPEND = RNG.poisson(2, 600), RNG.gamma(4, 10, 600).round(3)
REGION = RNG.choice(["North-western Highlands", "North-eastern Lowlands", "South"], 600)
RISK = 2.0 * (CALLS > 3) + (REGION == "South") + RNG.normal(0, 0.7, 600)
CUSTOMERS = pd.DataFrame(
    {"Customer ID": [f"C-{k:04}" for k in range(600)], "Calls": CALLS, "Spend": SPEND, "Region": REGION}
)
TARGETS = {
    "a number": RISK.round(3),
    "two classes": np.where(RISK > 1.3, "left", "stayed"),
    "several classes": np.array(["calm", "wary", "gone"])[np.digitize(RISK, [0.2, 1.5])],
}


@pytest.mark.parametrize("kind", TARGETS)
def test_findings_verdict_and_summary(visit, tmp_path, kind):
    visitor = visit(IN_DATA)
    visitor.upload("customers.csv", CUSTOMERS.assign(Outcome=TARGETS[kind]).to_csv(index=False).encode())
    findings = visitor.open("Explain").page.locator(".st-key-findings li").all_inner_texts()
    assert any(re.match(rf"Where Calls is at least 4 \({(CALLS > 3).sum()} rows\)", one) for one in findings)
    assert "North-western Highlands" in visitor.text
    assert "What Spend adds to the other features cannot be told from noise" in visitor.text
    best = visitor.round
    assert "Observed" in visitor.choose("Effect", "Calls").text
    verdict = visitor.open("Judge").page.locator(".gb-verdict b").inner_text()
    assert verdict.startswith("The model clearly beats")
    assert f"Round {best} is the best" in visitor.text or "clearly better" in visitor.text

    visitor.open("Share").page.get_by_role("textbox", name="Title").fill("Q3 <review>")
    (tmp_path / "summary.html").write_bytes(html := visitor.download("Download summary"))
    packed = re.findall(rb'id="chart\d+-data">([^<]+)', html)
    inside = html + b"".join(gzip.decompress(base64.b64decode(part)) for part in packed)
    assert b"C-0007" not in inside
    assert sum(value.tobytes() in inside for value in SPEND) < 5

    summary = visit(url=(tmp_path / "summary.html").as_uri())
    expect(summary.page.locator("[data-loads]")).to_have_count(len(packed))
    assert summary.page.title() == "Q3 <review>"
    assert all(text in summary.text for text in (verdict, *findings, "600 rows", "associations"))
    assert len(re.findall(rb"/Type /Page\b", summary.page.pdf(format="A4"))) <= 2


def test_costs_set_the_threshold(visit):
    visitor = visit("sample=titanic&rounds=60&view=Judge").press("Set from costs")
    visitor.page.get_by_role("spinbutton", name="Cost of a miss").fill("4")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("slider", name="Threshold")).to_have_value("20")
    visitor.page.keyboard.press("Escape")
    accuracy, _, recall, *_ = visitor.settle().page.locator(".gb-scores td:nth-child(2)").all_inner_texts()
    said = re.search(r"It calls ([\d.]+)% of rows", visitor.text)[1]
    assert float(said) == pytest.approx(float(accuracy.rstrip("%")), abs=0.55)
    summary = visitor.open("Share").download("Download summary").decode()
    assert f"those found (Recall)</td><td>{recall}<" in summary
    assert "when its chance is at least 20%" in summary
