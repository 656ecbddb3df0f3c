"""Workload files: reading them, their schema, and the points that they expand to."""
