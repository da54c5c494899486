"""The player's browser code, as the app and the replay both need it."""

import importlib.util
import re
from pathlib import Path

WEB = Path(__file__).parent / "web"
MODULES = ("deserialize", "dom", "axes", "style", "paint", "panel", "keys", "controls", "dashboard")
STYLE = (WEB / "player.css").read_text(encoding="utf-8")


def plotly_script() -> Path:
    """The plotly package's own copy of plotly.js."""
    package = importlib.util.find_spec("plotly")
    assert package and package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


def script(entry: str) -> str:
    """The modules joined into one, in the order they need each other."""
    sources = [(WEB / f"{name}.js").read_text(encoding="utf-8") for name in (*MODULES, entry)]
    return re.sub(r"^import [^;]*;\n", "", "\n".join(sources), flags=re.MULTILINE)
