"""Many players at once, each playing a whole game move by move, and sending some moves twice."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx

import gridkit_sudoku as sudoku


def solution_moves(view):
    puzzle = sudoku.Puzzle(cell["after"]["digit"] or 0 for cell in view["cells"])
    cells = zip(view["cells"], sudoku.solve(puzzle).cells, strict=True)
    return [
        str(sudoku.Place(c["position"], digit)) for c, digit in cells if not c["after"]["given"]
    ]


def run_load(url, players=50):
    """Returns the seconds that each request took. A refusal or a lost move fails it."""
    waits = []

    def play(number):
        with httpx.Client(base_url=f"{url}/api", timeout=60, verify=False) as client:

            def post(path, **body):
                start = time.perf_counter()
                answer = client.post(path, json=body).raise_for_status().json()
                waits.append(time.perf_counter() - start)
                return answer

            view = post("/games", game="sudoku" if number % 2 else "clicker")
            path, sent = f"/games/{view['id']}", 0
            script = solution_moves(view) if number % 2 else None
            while not view["outcome"]:
                move = script[sent] if script else view["gestures"][0]["move"]
                for _ in range(2 if sent % 5 == 0 else 1):
                    view = post(f"{path}/moves", at=sent, moves=[move])
                sent += 1
            assert client.get(path).json()["at"] == sent
            post(f"{path}/score", name=f"player {number}")

    with ThreadPoolExecutor(players) as pool:
        list(pool.map(play, range(players)))
    boards = [
        httpx.get(f"{url}/api/scores?game={name}&count=100").json()
        for name in ("sudoku", "clicker")
    ]
    assert sum(map(len, boards)) == players
    return waits
