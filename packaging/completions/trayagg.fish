# The commands and options come from trayagg itself, so they are never out of date.
_TRAYAGG_COMPLETE=fish_source trayagg | source
