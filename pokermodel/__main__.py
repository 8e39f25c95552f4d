"""`python -m pokermodel` is the `pokermodel` command."""

from pokermodel.cli import main

if __name__ == "__main__":
    main()
