"""The player's browser code, as the app and the replay both need it."""

import importlib.util
import re
from pathlib import Path

WEB = Path(__file__).parent / "web"
IMPORT = re.compile(r'^import [^;]* from "\./(\w+)\.js";\n', re.MULTILINE)
SHEETS = ("controls", "panels", "charts", "player")
STYLE = "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in SHEETS)


def plotly_script() -> Path:
    """The plotly package's own copy of plotly.js."""
    package = importlib.util.find_spec("plotly")
    assert package and package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


def script(entry: str) -> str:
    """A module and all that it imports, joined into one in the order they need each other."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (WEB / f"{name}.js").read_text(encoding="utf-8")
        for needed in IMPORT.findall(source):
            add(needed)
        sources.setdefault(name, IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())
