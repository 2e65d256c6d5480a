import os

import pytest

from tests.helpers import run_python

# It runs in an interpreter of its own, which has no threads and so can safely fork.
KILLER = """
import os, random, signal, sys, time
import gridkit
from gridkit.scores import HighScores, Table

os.chdir(sys.argv[1])
long = gridkit.create("clicker", size=40, seed=1)
for _ in range(60):
    long.play(long.legal_moves()[0])
gridkit.save(long, "save")
acknowledged, rng = set(), random.Random(0)
for _ in range(200):
    ours, theirs = os.pipe()
    if not (writer := os.fork()):
        scores = HighScores("scores")
        while True:
            gridkit.save(long, "save")
            game = gridkit.create("clicker", size=1)
            game.play("r1c1")
            os.write(theirs, scores.add(game, "p").game_id.encode() + b" ")
    os.close(theirs)
    time.sleep(rng.uniform(0, 0.03))
    os.kill(writer, signal.SIGKILL)
    assert os.waitpid(writer, 0)[1] == signal.SIGKILL
    with open(ours) as pipe:
        acknowledged.update(pipe.read().split())
    assert gridkit.load("save").board == long.board
    with HighScores("scores") as scores:
        kept = scores.top(Table("clicker", {"size": 1, "extra": 4}), 10**6)
    assert acknowledged <= {score.game_id for score in kept}
print(len(acknowledged))
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_writer_killed_200_times_leaves_a_save_and_loses_no_acknowledged_score(tmp_path):
    assert int(run_python(KILLER, tmp_path)) > 0
