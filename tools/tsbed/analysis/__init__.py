"""What finished runs show: statistics, verdicts, limits and caveats. Nothing here draws."""
