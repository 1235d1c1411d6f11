"""The HUD and the loading screen, painted as pictures for the renderer to lay over a frame."""
