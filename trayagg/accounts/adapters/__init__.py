"""One module for each type of account. See `trayagg.accounts.adapter`."""
