---
clickhouse_port: 19000
clickhouse_http_port: 18123
clickhouse_vendor_repository:
  url: https://packages.clickhouse.com/deb
  suite: stable
  key: https://packages.clickhouse.com/rpm/lts/repodata/repomd.xml.key
  fingerprint: 3A9EA1193A97B548BE1457D48919F6BD2B48D754
