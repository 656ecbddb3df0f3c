---
timescaledb_port: 15433
