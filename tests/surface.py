"""The public surface. `python -m tests.surface` adds what is new to the record, surface.json."""

import importlib
import inspect
import json
import re
import sys
import tempfile
from pathlib import Path

import gridkit

ROOT = Path(__file__).parents[1]
RECORD = Path(__file__).with_name("surface.json")
MODULES = re.findall(r"^::: (\S+)", (ROOT / "docs/reference.md").read_text(), re.MULTILINE)
SPECIAL = {"__iter__", "__len__", "__getitem__", "__contains__", "__enter__", "__bool__"}


def describe(name, value):
    """The facts about one name. Each is something that a program may rely on."""
    facts = {name: "exists"}
    if inspect.isclass(value):
        for base in value.__mro__[1:]:
            if not base.__name__.startswith("_") and base.__name__ not in ("object", "Generic"):
                facts[f"{name} is a {base.__name__}"] = "yes"
        facts[f"{name} abstract methods"] = sorted(getattr(value, "__abstractmethods__", ()))
        ours = [base for base in value.__mro__ if base.__module__.startswith("gridkit")]
        members = {
            member
            for base in ours
            for member in (*vars(base), *vars(base).get("__annotations__", ()))
        }
        for member in sorted(m for m in members if not m.startswith("_") or m in SPECIAL):
            inner = getattr(value, member, None)
            facts |= describe(f"{name}.{member}", inner if inspect.isroutine(inner) else None)
        if not any("__init__" in vars(base) or "__new__" in vars(base) for base in ours) or getattr(
            value, "_is_protocol", False
        ):
            return facts
    if inspect.isclass(value) or inspect.isfunction(value) or inspect.ismethod(value):
        parameters = inspect.signature(value).parameters.values()
        facts[f"{name} requires"] = [
            p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name
        ]
        for place, p in enumerate(parameters):
            default = (
                ""
                if p.default is p.empty
                else f" = {getattr(p.default, '__name__', None) or repr(p.default)}"
            )
            where = "keyword" if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD) else f"position {place}"
            facts[f"{name}({p.name})"] = where + default
    return facts


def library():
    facts = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            facts |= describe(f"{module.__name__}.{name}", getattr(module, name))
    for name, info in gridkit.games().items():
        if info.distribution == "gridkit-games":
            facts |= {
                f"game {name} preset {p}": dict(options) for p, options in info.presets.items()
            }
            facts |= {
                f"game {name} option {key}": option.default for key, option in info.options.items()
            }
    return facts | {f"law {law}": "exists" for law in gridkit.testing.LAWS}


def routes():
    from examples.service.api import create_app

    with tempfile.TemporaryDirectory() as folder:
        schema = create_app(Path(folder)).openapi()
    facts = {}
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            fields = {p["name"]: p["required"] for p in route.get("parameters", ())}
            if body := route.get("requestBody"):
                model = body["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
                model = schema["components"]["schemas"][model]
                fields |= {name: name in model["required"] for name in model["properties"]}
            facts[f"route {method} {path} requires"] = sorted(
                name for name in fields if fields[name]
            )
            facts |= {f"route {method} {path} takes {name}": "yes" for name in fields}
    return facts


def flags():
    sources = [
        "plugins/pytest_gridkit/__init__.py",
        "examples/puzzle_bank.py",
        "examples/desktop/__main__.py",
        "examples/service/__main__.py",
    ]
    return {
        f"flag {source} {flag}": "exists"
        for source in sources
        for flag in re.findall(r'"(--[a-z-]+)"', (ROOT / source).read_text())
    }


def broken(recorded, now):
    return {
        fact: (value, now.get(fact))
        for fact, value in recorded.items()
        if fact not in now or now[fact] != value
    }


def current():
    return library() | routes() | flags()


if __name__ == "__main__":
    facts = current()
    if problems := broken(json.loads(RECORD.read_text()), facts):
        sys.exit(f"these would break programs; each is (recorded, now): {problems}")
    lines = (f"{json.dumps(fact)}: {json.dumps(facts[fact])}" for fact in sorted(facts))
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
