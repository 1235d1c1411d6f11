"""What is kept between runs: worlds, their backups and settings. See docs/saves.md."""
