"""Codecs: fitting, compression, decompression, storage and export."""
