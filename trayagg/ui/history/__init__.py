"""The history window, with its Insights page."""
