"""Run every benchmark, or those named: `python -m tests.benchmarks engine`."""

import importlib
import sys
from pathlib import Path

known = [
    path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))
]

if __name__ == "__main__":
    if strange := [name for name in sys.argv[1:] if name not in known]:
        sys.exit(f"no benchmark {strange[0]!r}; choose from {', '.join(known)}")
    for name in sys.argv[1:] or known:
        print(name, flush=True)
        importlib.import_module(f"tests.benchmarks.bench_{name}").run()
