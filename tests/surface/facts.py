"""What programs may rely on that is known only at run time: generated methods, options, JSON."""

import inspect
import json
import random
import re
from pathlib import Path

import gridkit
from tests.surface import public_modules, service
from tests.surface.json_keys import keys

SOURCE = Path(gridkit.__file__).parents[1]
DISTRIBUTIONS = {
    "gridkit-games", "gridkit-example-pack", "gridkit-example-puzzles", "gridkit-tic-tac-toe",
}  # fmt: skip
SPECIAL = {
    f"__{name}__"
    for name in "bool call contains enter eq getitem hash iter len lt setitem str".split()  # noqa: SIM905
}


def current():
    return json.loads(json.dumps(library() | games() | service.facts(SOURCE) | flags()))


def untried_routes(facts):
    """An event stream never ends, so it is not called. Its events are another route's reply."""
    routes = [m[1] for fact in facts if (m := re.fullmatch(r"route (\S+ \S+) requires", fact))]
    return [r for r in routes if f"route {r} answers" not in facts and not r.endswith("/events")]


def library():
    facts = {}
    for module in public_modules():
        for name in module.__all__:
            facts |= describe(f"{module.__name__}.{name}", getattr(module, name))
    return facts | {f"law {law}": "exists" for law in gridkit.testing.LAWS}


def describe(name, value):
    """The facts about one name."""
    if not inspect.isclass(value):
        return {name: "exists"} | (_signature(name, value) if inspect.isroutine(value) else {})
    facts = {name: "exists"}
    for base in value.__mro__[1:]:
        if not base.__name__.startswith("_") and base.__name__ not in ("object", "Generic"):
            facts[f"{name} is a {base.__name__}"] = "yes"
    facts[f"{name} abstract methods"] = sorted(getattr(value, "__abstractmethods__", ()))
    ours = [base for base in value.__mro__ if base.__module__.startswith("gridkit")]
    members = {m for base in ours for m in (*vars(base), *inspect.get_annotations(base))}
    public = sorted(member for member in members if not member.startswith("_"))
    for member in public:
        inner = getattr(value, member, None)
        facts[f"{name}.{member}"] = "method" if inspect.isroutine(inner) else "attribute"
        if inspect.isfunction(inner) or inspect.ismethod(inner):
            facts |= _signature(f"{name}.{member}", inner)
        elif member.isupper() and isinstance(inner, int | str | tuple):
            facts[f"{name}.{member} value"] = repr(inner)
    for member in SPECIAL:
        if any(vars(base).get(member) for base in value.__mro__[:-1]) and getattr(value, member):
            facts[f"{name}.{member}"] = "method"
    if issubclass(value, gridkit.Rules) and name.startswith("gridkit."):
        facts[f"{name} gains no member"] = public  # A game may have an option of any other name.
    has_init = any("__init__" in vars(base) or "__new__" in vars(base) for base in ours)
    if has_init and not getattr(value, "_is_protocol", False):
        facts |= _signature(name, value)
    return facts


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    facts = {
        f"{name} requires": [
            p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name
        ]
    }
    for place, p in enumerate(parameters):
        if p.kind <= p.VAR_POSITIONAL:
            facts[f"{name}({p.name}) position"] = place
        if p.kind not in (p.POSITIONAL_ONLY, p.VAR_POSITIONAL):
            facts[f"{name}({p.name}) keyword"] = "yes"
        if p.default is not p.empty:
            text = getattr(p.default, "__name__", None) or repr(p.default)
            facts[f"{name}({p.name}) default"] = re.sub(" at 0x[0-9a-f]+", "", text)
    return facts


def our_games():
    return {n: info for n, info in gridkit.games().items() if info.distribution in DISTRIBUTIONS}


def games():
    facts = {}
    for name, info in our_games().items():
        facts[f"game {name}"] = "exists"
        for preset, options in info.presets.items():
            facts[f"game {name} preset {preset}"] = repr(sorted(options.items()))
        for key, option in info.options.items():
            facts[f"game {name} option {key}"] = option.default
            facts[f"game {name} option {key} at least"] = option.low
            facts[f"game {name} option {key} at most"] = option.high
            facts[f"game {name} option {key} one of"] = option.choices
        facts |= _json_forms(name)
    return facts


def _json_forms(name):
    """The keys that a seeded game shows, from its start to its end."""
    game, choice = gridkit.create(name, seed=1), random.Random(1).choice
    facts = keys("json of a game: ", game.to_json())
    for number in range(400):
        if not game.is_over:
            move = game.rules.finishing_move(game.turn) or choice(
                sorted(game.legal_moves(), key=str)
            )
            diff = game.play(move).to_json()
            facts |= keys("json of a diff: ", diff)
            facts |= keys(f"json of a {name} cell: ", [each["after"] for each in diff["changes"]])
            if hasattr(game, "view") and (number < 2 or game.is_over):
                facts |= keys("json of a view: ", game.view(game.player).to_json())
    return facts | keys("json of a save: ", json.loads(gridkit.dumps(game)))


def _commands(file):
    """The programs that a file belongs to: a script, a folder of examples, or some players."""
    folders = [part for part in file.relative_to(SOURCE).parts[1:] if part != "players"]
    name = folders[folders[0] == "gridkit_play"]
    shared = {"choosing.py": ["terminal", "desktop"], "__main__.py": ["gridkit-play"]}
    return shared.get(name, [name])


def flags():
    files = [*SOURCE.glob("plugins/pytest_gridkit/*.py"), *SOURCE.glob("examples/**/*.py")]
    return {
        f"flag {command} {flag}": "exists"
        for file in files
        for command in _commands(file)
        for call in re.findall(r'add_?(?:argument|option)\(((?:\s*"-[\w-]+",?)+)', file.read_text())
        for flag in re.findall(r'"(.+?)"', call)
    }
