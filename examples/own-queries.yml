---
# Statements of one's own: one checked against a built-in query, one that only the databases can
# check against each other. docs/your-queries.md walks through it.
version: 1
databases: [clickhouse, postgresql, postgresql@sensor-first, influxdb]

dataset: {sensors: 200, interval: 10s, span: 6h, values: sine}

steps:
  - name: trend
    query:
      type: custom
      sensors: 3
      window: 2h
      same_as: {type: downsample, function: max, bucket: 10m}
      statements:
        clickhouse: >-
          SELECT toStartOfTenMinutes(time) AS bucket, sensor_id, max(value) FROM sensor_data
          WHERE time BETWEEN :from AND :to AND sensor_id IN (:sensors) GROUP BY bucket, sensor_id
        postgresql: >-
          SELECT date_bin('10 min', time, 'epoch') AS bucket, sensor_id, max(value) FROM sensor_data
          WHERE time BETWEEN :from AND :to AND sensor_id IN (:sensors) GROUP BY bucket, sensor_id
        influxdb: >-
          SELECT max(value) FROM sensor_data WHERE time >= :from AND time <= :to
          AND sensor_id =~ :sensors GROUP BY time(10m), sensor_id fill(none)

  - name: median
    query:
      type: custom
      window: 1h
      statements:
        clickhouse: >-
          SELECT quantileExactInclusive(0.5)(value) FROM sensor_data
          WHERE time BETWEEN :from AND :to AND sensor_id = :sensor
        postgresql: >-
          SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY value) FROM sensor_data
          WHERE time BETWEEN :from AND :to AND sensor_id = :sensor
