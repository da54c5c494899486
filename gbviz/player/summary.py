"""One HTML file to hand over: the verdict, the findings and the caveats, and none of the rows."""

from dataclasses import replace
from html import escape
from string import Template

from gbviz.analysis.drivers import Drivers
from gbviz.modelling.spec import Setup
from gbviz.player import assets
from gbviz.player.replay import embedded, embedded_plotly
from gbviz.player.serialize import Dashboard, serialize
from gbviz.present import verdict
from gbviz.present.caveats import caveats, introduction
from gbviz.present.effects import finding_panel
from gbviz.present.findings import finding_sentences, noise_note, plain_gap_sentence
from gbviz.present.importance import importance_panel
from gbviz.present.panels import Panel
from gbviz.present.tasks import task_of
from gbviz.present.words import listed
from gbviz.tables.read import Reading

LEGEND = (
    "Rings are the data’s own averages. The model’s line or bar is that feature’s own effect on its "
    "predictions, with a 90% band that fades where rows are few."
)
MOST_DRIVERS = 6
MOST_CLASSES = 8  # in a confusion matrix that fits the page


def summary_html(
    drivers: Drivers, setup: Setup, reading: Reading, title: str, threshold: float = 0.5
) -> bytes:
    result, task, charts = drivers.assessment, task_of(drivers.model), _Charts()
    findings = [
        f'<div class="finding"><p>{escape(sentence)}</p>'
        f"{charts.place([finding_panel(drivers, finding)])}</div>"
        for finding, sentence in zip(drivers.findings, finding_sentences(drivers), strict=True)
    ]
    real = [driver for driver in drivers.ranked if driver.is_real][:MOST_DRIVERS]
    if findings:
        findings.append(f'<p class="small">{LEGEND} {escape(noise_note(drivers))}</p>')
    else:
        names = listed([drivers.model.features[j] for driver in real for j in driver.features], MOST_DRIVERS)
        text = (
            f"The predictions rest on {names}, with no one dividing line."
            if real
            else plain_gap_sentence(drivers) or "None can be told from noise."
        )
        findings = [f"<p>{escape(text)}</p>"]
    scored = []
    if not result.lacks_skill:
        scored.append([replace(one, height=16) for one in task.score_panels(result, aggregated=True)])
    if len(real) > 1:
        scored.append([replace(importance_panel(drivers, real), height=7.5 + 1.5 * max(len(real), 3))])
    tables = [verdict.score_table(result, threshold)]
    if 2 < len(task.labels) <= MOST_CLASSES:
        tables.append(verdict.confusion_table(result))
    page = Template((assets.WEB / "summary.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=escape(title),
        introduction=escape(introduction(result, setup)),
        tone="doubtful" if verdict.is_doubtful(result) else "good",
        verdict=escape(verdict.verdict(result)),
        in_practice=escape(verdict.in_practice(result, threshold)),
        findings="\n".join(findings),
        scores="\n".join(_table(*table) for table in tables),
        how_tested=escape(" ".join([*verdict.how_tested(result), verdict.how_called(result, threshold)])),
        score_charts="\n".join(map(charts.place, scored)),
        caveats="".join(f"<li>{escape(text)}</li>" for text in caveats(result, setup, reading)),
        data="\n".join(charts.scripts),
        style=assets.STYLE,
        script=assets.script("replay"),
        plotly=embedded_plotly(),
    ).encode()


class _Charts:
    def __init__(self) -> None:
        self.scripts: list[str] = []

    def place(self, panels: list[Panel]) -> str:
        name, payload = f"chart{len(self.scripts)}", embedded(serialize(Dashboard(panels, len(panels))))
        self.scripts.append(f'<script type="text/plain" id="{name}-data">{payload}</script>')
        return f'<div id="{name}" data-dashboard></div>'


def _table(header: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="scores"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
