"""The choice of `set_backend`, under its old name."""

from typing import Any

from gridkit._backend import policy


def __getattr__(name: str) -> Any:
    return getattr(policy, name)
