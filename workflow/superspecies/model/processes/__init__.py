"""One file per process: its coefficients for an hour, and its action on a block of columns."""
