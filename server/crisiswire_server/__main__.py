"""`python -m crisiswire_server` is the `crisiswire` command."""

from crisiswire_server.cli import main

if __name__ == "__main__":
    main()
