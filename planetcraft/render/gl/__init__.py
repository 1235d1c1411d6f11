"""OpenGL objects: the context, programs, buffers and targets."""
