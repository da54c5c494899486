"""One HTML file that plays a run without a server."""

import base64
import gzip
import html
from functools import cache
from string import Template

from gbviz.analysis.assessment import Assessment
from gbviz.analysis.drivers import Drivers
from gbviz.analysis.run import Run
from gbviz.player import assets
from gbviz.player.dashboards import watch_dashboard
from gbviz.player.serialize import Dashboard, serialize
from gbviz.present.effects import effect_panels, effects_caption
from gbviz.present.panels import columns_for

MOST_EFFECTS = 12


def replay_html(run: Run, m: int, every: int = 100, title: str = "") -> bytes:
    """The player, opening at round 0, and below it the effects at round m."""
    drivers = Drivers(Assessment(run, m))
    shown = drivers.main_terms[:MOST_EFFECTS]
    effects = Dashboard(effect_panels(drivers, shown) if shown else [], columns_for(len(shown)))
    player = watch_dashboard(run, every)
    page = Template((assets.WEB / "replay.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=html.escape(title or f"Boosting {run.model.target.name}"),
        caption=html.escape(effects_caption(drivers) if shown else "No effect can be told from noise."),
        style=assets.STYLE,
        script=assets.script("replay"),
        plotly=embedded_plotly(),
        player=embedded(serialize(player, for_file=True)),
        effects=embedded(serialize(effects, for_file=True)),
    ).encode()


def embedded(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


@cache
def embedded_plotly() -> str:
    return embedded(assets.plotly_script().read_bytes())
