"""Decides what is shown when. `engine.py` is the way in."""
