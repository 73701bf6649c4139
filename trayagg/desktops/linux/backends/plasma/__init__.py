"""trayagg stands in front of Plasma where a widget lets it, and otherwise inhibits its popups."""
