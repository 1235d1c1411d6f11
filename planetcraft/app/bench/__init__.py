"""`planetcraft bench`: fixed scenes through the real game, and the speed of its kernels."""
