"""The `gbviz` command."""

import argparse
import errno
import os
import socket
from pathlib import Path

from gbviz import limits
from gbviz.errors import InputError
from gbviz.locations import APP_FOLDER

FILE_VARIABLE = "GBVIZ_FILE"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="gbviz", description="Watch gradient boosting happen on your table."
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table, or saved work, to open on"
    )
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="0.0.0.0 serves everyone on your network"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    try:
        if arguments.file:
            _check_file(arguments.file)
            os.environ[FILE_VARIABLE] = str(arguments.file.resolve())
        _check_address(arguments.host, arguments.port)
    except InputError as error:
        parser.exit(2, f"gbviz: {error}\n")

    flags = [f"--server.address={arguments.host}"]
    if arguments.host not in ("127.0.0.1", "0.0.0.0", "::", "::1"):
        flags.append(f"--browser.serverAddress={arguments.host}")
    if arguments.port is not None:
        flags.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        flags.append("--server.headless=true")
    from streamlit.web import cli  # slow, and not needed for --help or a refusal

    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _check_file(path: Path) -> None:
    if not path.is_file() or not os.access(path, os.R_OK):
        raise InputError(f"There is no readable file at {path}. Check the path, or leave it out.")
    limits.check_file_size(path.stat().st_size)


def _check_address(host: str, port: int | None) -> None:
    if port is not None and not 0 < port < 65536:
        raise InputError(f"There is no port {port}. Use a number from 1 to 65535.")
    try:
        socket.create_server(
            (host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Pick another with --port, or leave it out.") from error
        raise InputError(f"Cannot listen on {host}: {error.strerror}. Check --host and --port.") from error
