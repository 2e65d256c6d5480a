"""A tkinter window that plays any installed game."""
