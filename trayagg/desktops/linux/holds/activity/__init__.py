"""What the user is doing, as the display and the sound server tell it."""
