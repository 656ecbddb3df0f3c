---
influxdb_port: 18086
influxdb_rpc_port: 18088
influxdb_vendor_repository:
  url: https://repos.influxdata.com/debian
  suite: stable
  key: https://repos.influxdata.com/influxdata-archive.key
  fingerprint: 24C975CBA61A024EE1B631787C3D57159FC2F927
