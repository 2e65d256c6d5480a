"""Calls each route that is newer than release 1.0, so that tests/surface can record its reply."""


def tour(client):
    """Goes far enough to see every key. It reads no event stream, as one never ends."""

    def post(path, /, **body):
        return client.post(f"/api/{path}", json=body).raise_for_status().json()

    def get(path, **query):
        return client.get(f"/api/{path}", params=query).raise_for_status().json()

    def play(key, move):
        return post(f"seats/{key}/moves", id=move, move=move)

    host = post("matches", game="tic-tac-toe", opponent="link")
    mistaken = post(f"seats/{host['invite']}/join", token="the host's other device")
    post(f"seats/{mistaken['key']}/leave")
    post(f"seats/{host['key']}/check", path=[[0, 0]])
    keys = host["key"], post(f"seats/{host['invite']}/join", token="a guest's random text")["key"]
    get(f"seats/{keys[0]}/previews")
    for number, move in enumerate(["r1c1", "r2c1", "r1c2", "r2c2", "r1c3"]):
        play(keys[number % 2], move)
    post(f"seats/{keys[0]}/rematch")
    get(f"seats/{keys[1]}")
    get(f"seats/{host['watch']}/replay", at=2)

    key = post("matches", game="battleship", preset="small", opponent="here")["key"]
    for move in ("a1-a3", "b1-b3", "c1-c2", "h1-h3", "i1-i3", "j1-j2", "h1"):
        play(key, move)
    key = post("matches", game="dots-and-boxes", opponent="here")["key"]
    post(f"seats/{key}/moves", id="an edge", path=[[0, 0]], edge="top")
    post(f"seats/{key}/moves", id="the end", resign=True)

    key = post("matches", game="sudoku", preset="mini")["key"]
    play(key, post(f"seats/{key}/hint")["move"])
    post(f"seats/{key}/moves", id="from the start", restart=True)

    state = post("matches", game="clicker", preset="5x5")
    while groups := state["view"]["moves"]:
        path = groups[0]["paths"][0]
        state = post(f"seats/{state['key']}/moves", id=str(state["at"]), path=path)
    post(f"seats/{state['key']}/score", name="Zoë")
    get("scores", game="clicker", preset="5x5", own=state["key"])
