"""Every screen that takes input, and the widgets that they are made of."""
