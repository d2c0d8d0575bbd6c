"""Weather that drives the model: synthetic, or read from ERA5 or IFS files."""
