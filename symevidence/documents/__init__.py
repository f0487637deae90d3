"""Finding the mathematics in a document. Nothing here knows what it means, and nothing is executed."""
