"""`python -m planetcraft` is the same as the `planetcraft` command."""

from planetcraft.cli.main import main

raise SystemExit(main())
