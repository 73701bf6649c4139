"""How trayagg's processes talk to, wait for and replace each other."""
