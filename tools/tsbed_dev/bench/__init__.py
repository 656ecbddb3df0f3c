"""`make bench`: measures the instrument against the servers' stock clients and against TSBS."""
