"""`--scene server`: a real `planetcraft serve` on loopback, in a folder of its own."""
