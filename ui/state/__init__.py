"""What the window has open, has selected and remembers."""
