"""What all compiled code shares: the vector type, compiler flags and the cache."""
