"""The HUD and the menus, painted as pictures for the renderer to lay over a frame."""
