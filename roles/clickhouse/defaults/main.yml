---
clickhouse_port: 19000
clickhouse_http_port: 18123
