"""The tray, the built-in popup and the windows. The only place that imports Qt."""
