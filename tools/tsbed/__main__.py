"""`python -m tsbed`."""

from tsbed.cli import main

main()
