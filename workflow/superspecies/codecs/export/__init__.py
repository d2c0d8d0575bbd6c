"""Codecs as files that a host model reads or compiles."""
