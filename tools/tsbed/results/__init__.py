"""The run folder: writing it as a run goes on, and reading it afterwards."""
