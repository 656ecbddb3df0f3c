"""Other tools' workload files, turned into ours."""
