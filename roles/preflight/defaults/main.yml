---
# How far the hosts' clocks may be apart.
preflight_clock_offset_seconds: 5
