"""Starting the app, and what it does and does not give away. Everything here stays on loopback."""

import http.client
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.browser.caller import Caller
from tests.browser.driver import GBVIZ, IN_DATA, Server, free_port

ROOT = Path(__file__).parents[2]
STREAMLIT = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(ROOT / "app.py"),
    "--server.headless=true",
    "--server.port",
]
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def status(server, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def own_table(k, rows=30):
    return f"In{k}x,Out{k}x\n".encode() + b"".join(b"%d.5,%d\n" % (i, i * i % 11) for i in range(rows))


@pytest.mark.parametrize("command", [GBVIZ, STREAMLIT], ids=["gbviz", "streamlit"])
def test_it_listens_on_loopback_and_refuses_other_hosts(command, tmp_path):
    with Server(command=command, cwd=tmp_path) as server:
        assert {link.laddr.ip for link in psutil.Process(server.process.pid).net_connections()} == {
            "127.0.0.1"
        }
        assert [status(server, Host=host) for host in (f"localhost:{server.port}", "other.test")] == [
            200,
            403,
        ]
        assert status(server, "/_stcore/stream", **HANDSHAKE) == 101
        assert status(server, "/_stcore/stream", Host="other.test", **HANDSHAKE) == 403
        assert status(server, "/_stcore/stream", Origin="http://localhost:1", **HANDSHAKE) == 403


def test_a_busy_port_or_a_wrong_file_gets_a_sentence():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        for arguments, message in (
            ([port], "is in use"),
            (["70000"], "no port"),
            ([port, "absent.csv"], "no readable file"),
        ):
            result = subprocess.run([*GBVIZ, *arguments], capture_output=True, text=True, timeout=60)
            assert (result.returncode, result.stderr.count("\n")) == (2, 1)
            assert message in result.stderr


def test_ten_visitors_are_sent_only_their_own_tables(server):
    with ExitStack() as stack:
        callers = [Caller(server, IN_DATA, stack) for _ in range(10)]
        for k, caller in enumerate(callers):
            caller.upload("table.csv", own_table(k))
        for caller in callers:
            caller.open("Watch")
    for k, caller in enumerate(callers):
        assert f"Out{k}x is".encode() in caller.received
        assert [other for other in range(10) if f"Out{other}x".encode() in caller.received] == [k]


def test_it_opens_on_a_file_and_an_upload_never_touches_the_disk_and_leaves_with_its_visitor(visit, tmp_path):
    (tmp_path / "mine.csv").write_bytes(own_table(0))
    with Server("mine.csv", cwd=tmp_path, env={"TMPDIR": str(tmp_path)}) as server:
        process, visitor = psutil.Process(server.process.pid), visit(url=server.url)
        assert "Out0x is" in visitor.text
        visitor.enter("Rounds", 5)  # which a table with the same columns keeps
        before, touched = process.memory_info().rss, tmp_path.stat().st_mtime_ns
        written = process.io_counters().write_bytes if hasattr(process, "io_counters") else 0
        visitor.upload("large.csv", own_table(0, 1_500_000))
        during = process.memory_info().rss
        assert tmp_path.stat().st_mtime_ns == touched
        assert not written or process.io_counters().write_bytes - written < 5e6
        visitor.page.close(run_before_unload=True)
        deadline = time.time() + 90
        while process.memory_info().rss > (before + during) / 2 and time.time() < deadline:
            time.sleep(0.5)
        assert process.memory_info().rss < (before + during) / 2


def test_the_server_listens_before_numpy_loads_and_keeps_its_blas_to_one_thread():
    code = """
import os, sys, threadpoolctl
from gbviz.ui import command, server

def warm_up(load=server._warm_up):
    was_loaded = "numpy" in sys.modules
    load()
    pools = threadpoolctl.threadpool_info()
    threads = [pool["num_threads"] for pool in pools if pool["internal_api"] == "openblas"]
    print("Loaded:", was_loaded, max(threads, default=1), flush=True)
    os._exit(0)

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.pop(name, None)
server._warm_up = warm_up
command.main()"""
    done = subprocess.run(
        [sys.executable, "-c", code, "--no-browser", "--port", str(free_port())],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "Loaded: False 1" in done.stdout
