"""Claims about finite sums and products of data, for any number of terms."""
