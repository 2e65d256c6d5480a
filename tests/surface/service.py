"""The example service's routes: what each takes, and the keys of what it answers."""

import importlib
import re
import runpy
import tempfile
from pathlib import Path

from tests.surface.json_keys import keys


def facts(source):
    from fastapi.testclient import TestClient

    # Releases 1.0 and 1.1 keep the service elsewhere.
    service = (
        "gridkit_play.service" if (source / "examples/players").exists() else "examples.service"
    )
    create_app = importlib.import_module(f"{service}.api").create_app
    limits = importlib.import_module(f"{service}.limits").Limits(rate=1e6)

    def note(reply):
        reply.read()
        is_json = "json" in reply.headers.get("content-type", "")
        if not reply.is_success:
            found.update(keys("a refusal: ", reply.json() if is_json else None))
            return
        for path in schema["paths"]:
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), reply.url.path):
                route = f"route {reply.request.method.lower()} {path}"
                found[f"{route} answers"] = found[f"{route} answers {reply.status_code}"] = "yes"
                found.update(keys(f"{route} reply: ", reply.json() if is_json else None))

    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Path(folder), limits)
        found = _requests(schema := app.openapi())
        with TestClient(app) as client:
            client.event_hooks = {"response": [note]}
            _first_routes(client)
            if (tour := source / "tests/examples/tour.py").exists():  # The routes since 1.0.
                runpy.run_path(tour)["tour"](client)
    return found


def _requests(schema):
    facts = {}
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            fields = {p["name"]: (p["required"], p["schema"]) for p in route.get("parameters", ())}
            if body := route.get("requestBody"):
                name = re.search(r"#/components/schemas/([\w-]+)", str(body))[1]
                model = schema["components"]["schemas"][name]
                required = model.get("required", ())
                fields |= {key: (key in required, f) for key, f in model["properties"].items()}
            start = f"route {method} {path}"
            facts[f"{start} requires"] = sorted(name for name in fields if fields[name][0])
            for name, (_, field) in fields.items():
                field = field | field.get("anyOf", [{}])[0]
                facts[f"{start} takes {name} at least"] = field.get("minimum")
                facts[f"{start} takes {name} at most"] = field.get(
                    "maximum", field.get("maxLength")
                )
    return facts


def _first_routes(client):
    """Call each route of release 1.0, far enough to see every key."""
    client.get("/api/catalogue")
    client.get("/api/puzzles", params={"size": 4})
    client.post("/api/games", json={"game": "no such game"})
    client.post("/api/games", json={"game": "sudoku", "preset": "mini"})
    state = client.post("/api/games", json={"game": "clicker", "preset": "5x5"}).json()
    game = f"/api/games/{state['id']}"
    while state.get("gestures"):
        body = {"at": state["at"], "moves": [state["gestures"][0]["move"]]}
        state = client.post(f"{game}/moves", json=body).json()
    client.get(game)
    client.post(f"{game}/score", json={"name": "Zoë"})
    client.get("/api/scores", params={"game": "clicker", "preset": "5x5"})
