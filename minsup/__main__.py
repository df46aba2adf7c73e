from minsup.cli.main import main

main()
