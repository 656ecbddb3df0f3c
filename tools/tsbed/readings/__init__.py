"""Converts a CSV or Parquet file of readings, once, into the recording that tsbench maps."""
