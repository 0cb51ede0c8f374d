"""`python -m rafs` is the `rafs` command."""

from rafs.cli import main

if __name__ == "__main__":
    main()
