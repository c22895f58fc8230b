from cingulum.cli import main

main()
