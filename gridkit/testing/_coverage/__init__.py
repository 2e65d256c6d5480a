"""Watching the rules run: which of their branches are taken, and how much work they do."""
