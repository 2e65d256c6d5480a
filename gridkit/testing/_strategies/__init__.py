"""Hypothesis strategies and a state machine, for an author's own property tests."""
