from trayagg.cli import main

main()
