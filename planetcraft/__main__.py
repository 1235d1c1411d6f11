"""`python -m planetcraft` is the same as the `planetcraft` command."""

from planetcraft.app.cli import main

raise SystemExit(main())
