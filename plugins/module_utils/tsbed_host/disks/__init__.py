"""The data disks: looking at them, deciding what may be done, and doing it."""
