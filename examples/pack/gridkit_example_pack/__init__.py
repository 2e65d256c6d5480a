"""Four games, each of which makes a demand of its own on the plugin interface."""
