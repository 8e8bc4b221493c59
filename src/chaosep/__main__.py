from chaosep.cli.main import main

main()
