"""The words and the buttons of a toast."""
