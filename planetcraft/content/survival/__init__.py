"""What survival is made of: the files of `assets/survival/`."""
