# shellcheck shell=bash
# The commands and options come from trayagg itself, so they are never out of date.
eval "$(_TRAYAGG_COMPLETE=bash_source trayagg)"
