"""tsbed's Python layer: workloads, schedules, tuning arithmetic, statistics and reports."""

__version__ = "0.1.0"
