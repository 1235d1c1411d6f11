"""Playing together: the protocol, the server, and a client's replica of the game. No OpenGL."""
