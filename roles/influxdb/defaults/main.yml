---
influxdb_port: 18086
influxdb_rpc_port: 18088
