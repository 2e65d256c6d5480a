"""A web service that deals any installed game, checks every move, and keeps verified scores."""
