"""Tells a notification's app, thread, actor and kind. `reader.py` is the way in."""
