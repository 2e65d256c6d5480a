"""The example service under 50 players at once, in a process of its own on the loopback address."""

import contextlib
import socket
import statistics
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.harness import report
from tests.examples.load import run_load


def run():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        arguments = [f"--port={port}", f"--data={folder}", "--rate=1e6"]
        server = subprocess.Popen(
            [sys.executable, "-m", "examples.service", *arguments], stderr=subprocess.DEVNULL
        )
        try:
            for _ in range(100):
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            start = time.perf_counter()
            waits = run_load(f"http://127.0.0.1:{port}")
            seconds = time.perf_counter() - start
        finally:
            server.terminate()
            server.wait()
    detail = f"{len(waits)} requests, no error, no lost move"
    report("50 players, requests a second", len(waits) / seconds, detail)
    percentiles = statistics.quantiles(waits, n=100)
    report("  median wait, ms", percentiles[49] * 1000)
    report("  99th percentile, ms", percentiles[98] * 1000)
