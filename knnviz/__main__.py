from knnviz.cli import main

main()
