---
# Published figures, by the name of the workload that repeats their study.
#
#   scale      the workload's scale that matches the study
#   figures    `step` is the workload's; `columns` name those of summary.csv, and each database has
#              a value for each; `judged_by` is the column that ratios are taken of. Where the step
#              has several points, ours is each database's best.

scits:
  source: Mostafa et al., "SciTS", SSDBM 2022, doi:10.1145/3538712.3538723, tables 2 to 7
  scale: paper
  testbed: >-
    A server with 8 threads, 32 GB and 24 drives in RAID60, and a client with 48 threads,
    1 Gbit/s apart; 2.88 billion rows; 20 cold runs of each query.
  versions: {clickhouse: 22.1.3.7, influxdb: 2.1.1, postgresql: "13.5", timescaledb: 2.5.1}
  differences:
    - >-
      SciTS queries InfluxDB in Flux. tsbed uses InfluxQL, and has InfluxDB flush its cache before
      the queries.
    - The paper's Q1 returned about 5,000 rows; at its scale ours returns about 133.
    - >-
      The 45 s between readings is derived from the paper's totals, and the 500 batches a client
      come from its workload files.
    - >-
      In the published SciTS code, Q5 uses buckets of a minute on ClickHouse and of an hour
      elsewhere, Q2's bounds are swapped on two databases, and Q3 reads one sensor. tsbed asks every
      database the same question, and checks the answer.
    - >-
      That code gives TimescaleDB chunks of 43.2 s, not 12 hours; can repeat keys, which only
      InfluxDB overwrites; does not empty the table between points; and records a failure as a
      latency of 0.
  figures:
    - step: concurrency
      title: Peak rate
      columns: [rows_per_s]
      judged_by: rows_per_s
      values:
        clickhouse: [1300000]
        influxdb: [790000]
        postgresql: [400000]
        timescaledb: [550000]
    - step: scaling
      title: The whole load
      columns: [seconds, rows_per_s]
      judged_by: rows_per_s
      values:
        clickhouse: [2252, 1278928]
        influxdb: [3883, 741688.5]
        postgresql: [13690, 210361.9]
        timescaledb: [5875, 490149.8]
    - &query
      step: q1
      title: Cold latency
      columns: [latency_min_ms, latency_mean_ms, latency_p95_ms, latency_max_ms, latency_stddev_ms]
      judged_by: latency_mean_ms
      values:
        clickhouse: [131, 177.7, 241.6, 272, 32.64]
        influxdb: [567, 737.5, 1058.95, 1172, 161.36]
        postgresql: [283, 361.7, 426.6, 457, 51.64]
        timescaledb: [608, 910.75, 1284.55, 1352, 217.57]
    - <<: *query
      step: q2
      values:
        clickhouse: [142, 188.35, 219.3, 263, 26.04]
        influxdb: [387, 442.35, 512.05, 627, 54.96]
        postgresql: [1539, 1707.15, 1779, 1950, 90.71]
        timescaledb: [314, 440.3, 544.05, 602, 81.61]
    - <<: *query
      step: q3
      values:
        clickhouse: [167, 203.55, 238.3, 244, 22.33]
        influxdb: [280, 427.85, 555.05, 594, 69.04]
        postgresql: [600, 657.4, 737.35, 763, 47.12]
        timescaledb: [268, 571.95, 691.25, 791, 106.54]
    - <<: *query
      step: q4
      values:
        clickhouse: [175, 237.45, 293.35, 300, 33.42]
        influxdb: [464, 647.9, 816, 873, 87.15]
        postgresql: [9858, 13445.95, 13974.6, 14157, 894.96]
        timescaledb: [548, 754.6, 965.1, 1024, 114.35]
    - <<: *query
      step: q5
      values:
        clickhouse: [167, 301.7, 397.15, 419, 68.43]
        influxdb: [430, 522.4, 779.6, 810, 109.49]
        postgresql: [20344, 20806.1, 21134.8, 21151, 236.76]
        timescaledb: [209, 448.6, 666.8, 701, 138.29]
