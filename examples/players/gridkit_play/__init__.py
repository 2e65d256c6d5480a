"""The terminal, the window and the web service, which play any installed gridkit game."""
