---
# Published figures, by the name of the workload that repeats their study.
#
#   scale      the workload's scale that matches the study
#   figures    `step` is the workload's; `columns` name those of summary.csv, and each database or
#              target has a value for each; `judged_by` is the column that ratios are taken of,
#              divided by the column `per` if there is one. Where the step has several points, ours
#              is each database's best; where it is a mix, the mean over its entries.
#   scores     each target's `costs`, in the order of `weights` and in the units that `columns`
#              name, and the score that the study `printed`.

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

katrin:
  source: >-
    Wehbe, "Evaluation of Distributed Time Series Databases for KATRIN Intelligent Control System",
    2021, section 4.5.5 and table 7
  scale: paper
  testbed: >-
    The peak is that of a sweep of clients, with 20,000 sensors and batches of 20,000 rows. The size
    is that of 2 billion rows: 10,000 sensors for two years, in bursts of 3 every 15 minutes.
  differences:
    - >-
      The study does not give every value of its sweeps, buckets and sensor counts. Ours are those
      of SciTS, with 10 sensors for the mean, and buckets of 1 h and 30 min.
    - Our values are uniform noise, which compresses worse than real readings.
    - >-
      Our queries are warm. The mean's window is whole buckets, so that the raw and the
      pre-aggregated table give the same answer.
    - >-
      An InfluxDB continuous query only follows the clock, so its statement runs once over the
      loaded rows, while the table settles.
    - >-
      Debian's TimescaleDB, which the source portable uses, has neither compression nor continuous
      aggregates.
    - >-
      The request mix approximates the four published shares (96, 74, 84 and 60%) by 96, 75, 85 and
      60%, and takes them as independent. A request for the latest value asks for one sensor.
    - Each database runs on a single node.
  figures:
    - step: concurrency
      title: Peak rate
      columns: [rows_per_s]
      judged_by: rows_per_s
      values:
        clickhouse: [700000]
        influxdb: [500000]
        timescaledb: [300000]
    - step: load
      title: Size on disk
      columns: [size_bytes, table_rows]
      judged_by: size_bytes
      per: table_rows
      values:
        clickhouse: [16.0e+9, 2.0e+9]
        influxdb: [16.0e+9, 2.0e+9]
        timescaledb: [21.0e+9, 2.0e+9]
        timescaledb@uncompressed: [230.8e+9, 2.0e+9]

iot:
  source: LuizFerK/iot-benchrunner, 2026, the small size
  scale: paper
  testbed: 5 clients and 10 devices of 10 sensors; one database at a time, tuned.
  differences:
    - >-
      InfluxDB and TimescaleDB keep a row for each reading, where iot-benchmark has a column for
      each sensor. All values are doubles.
    - >-
      A late reading comes late with its own timestamp, so the data is the same with and without.
      20% are late, all sensors of a device together, by a Poisson lag with a mean of 30 min.
    - The value filter keeps about half of the readings.
    - >-
      InfluxDB is asked in InfluxQL and written by line protocol. TimescaleDB is written by binary
      COPY.
    - >-
      The first batches are warm-up, and every query has run once before it is timed. Every answer
      is checked.
    - Our memory figures leave the page cache out.
  figures:
    - step: write
      title: Points written
      columns: [rows_per_s]
      judged_by: rows_per_s
      values:
        iotdb: [2163809.95]
        influxdb: [397894.94]
        timescaledb: [174787.87]
    - &mean
      step: latest-point
      title: Latency
      columns: [latency_mean_ms]
      judged_by: latency_mean_ms
      values:
        iotdb: [1.24]
        influxdb: [9.24]
        timescaledb: [0.38]
    - <<: *mean
      step: value-filter
      values:
        iotdb: [3.72]
        influxdb: [71.09]
        timescaledb: [23.98]

machine-cycle:
  source: >-
    Arnst et al., "Comparative Evaluation of Database Read and Write Performance in an Internet of
    Things Context", 2019, tables III and IV
  scale: paper
  testbed: Five channels at 1 kHz; 5 minutes of warm-up, and 15 measured.
  differences:
    - Our signal is generated, with a cycle of 331 ms and times from 2022. It is sent in real time.
    - >-
      The reader runs after the writer, not beside it, and on the whole signal. If UDP lost rows,
      the signal is first loaded again over HTTP.
    - >-
      Client and server may share a machine, so network is the payload on the socket, without
      headers.
    - >-
      The client is one C program for all databases, with every driver that was built, so its memory
      differs little between them.
    - The server's memory leaves the page cache out.
    - Difficulty is the study's own judgement, unless --difficulty replaces it.
  scores:
    - step: write
      weights:
        server_cpu: 3
        server_memory: 1
        server_io: 2
        client_cpu: 3
        client_memory: 1
        network: 2
        disk: 1
        difficulty: 1
      columns:
        - server CPU, %
        - server memory, kB
        - server I/O, kB/s
        - client CPU, %
        - client memory, kB
        - network, kbit/s
        - disk, MB
        - difficulty
      costs:
        mariadb@individual: [5, 170835, 1840, 9.4, 2096, 715, 88, 5]
        mariadb@bulk: [1, 160834, 417, 6.5, 2232, 395, 32, 5]
        mongodb@individual: [1, 257166, 71, 13.9, 3561, 710, 58, 4]
        mongodb@bulk: [1, 137701, 56, 8.9, 3607, 617, 15, 4]
        influxdb@udp: [5, 147444, 37, 11.7, 284, 785, 5, 1]
      printed:
        mariadb@individual: 15
        mariadb@bulk: 59
        mongodb@individual: 35
        mongodb@bulk: 54
        influxdb@udp: 39
