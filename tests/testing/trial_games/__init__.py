"""Four games with three realistic mistakes each: `python -m tests.testing.trial_games`.

Each module has the sound `GAME`, its `MISTAKES`, and the `CLAIMS` that its author would make.
"""
