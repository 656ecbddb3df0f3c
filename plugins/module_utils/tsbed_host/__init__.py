"""Code that runs on the testbed's hosts. It uses the standard library only, never `tsbed`."""


class HostError(Exception):
    """A failure with a message for the user."""
