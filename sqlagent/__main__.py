from sqlagent.interfaces.cli import main

main()
