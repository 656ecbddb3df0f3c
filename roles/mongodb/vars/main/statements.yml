---
__mongodb_indexes:
  readings: "{{ db_service_schema['index'] | split(',') | map('trim') }}"
  individual: [time]
  bulk: [time]
__mongodb_key: "{{ dict(__mongodb_indexes[db_service_schema.layout] | product([1])) }}"

# A command's name comes first, so these are text and not maps.
__mongodb_statements:
  reset:
    - '{"drop": "sensor_data"}'
    - >-
      {"createIndexes": "sensor_data",
      "indexes": [{"name": "readings", "key": {{ __mongodb_key | to_json }} }]}
  settle:
    - '{"fsync": 1, "$db": "admin"}'
  size:
    - statement: >-
        {"aggregate": "sensor_data", "cursor": {}, "pipeline": [
        {"$collStats": {"storageStats": {} } },
        {"$project": {"bytes": {"$toLong": "$storageStats.totalSize"} } }]}
  describe:
    - '{"getCmdLineOpts": 1, "$db": "admin"}'
    - '{"buildInfo": 1}'
  spelling: {time: "{us}", sensor: "{id}", joint: ", ", sensors: "{all}"}
