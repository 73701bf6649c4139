"""Plasma never gives the name up, so trayagg inhibits its popups and observes."""
