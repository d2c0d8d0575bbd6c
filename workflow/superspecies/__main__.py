from superspecies.cli import main

main()
