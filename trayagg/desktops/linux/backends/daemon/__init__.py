"""Standalone daemons, which trayagg restarts behind itself."""
