"""The working that a textbook would show. A proof record suggests each line, and the kernel proves it."""
