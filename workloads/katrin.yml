---
# Wehbe: "Evaluation of Distributed Time Series Databases for KATRIN Intelligent Control System",
# 2021. As written it is that study; docs/studies.md lists where ours differs.
version: 1
description: KATRIN's sweeps, reads and request mix, and its need of 100,000 sensors at 1 Hz
databases:
  - clickhouse
  - influxdb
  - timescaledb
  - clickhouse@long-range
  - influxdb@long-range
  - timescaledb@long-range
  - timescaledb@uncompressed

dataset:
  sensors: 10000
  start: 2022-01-01T00:00:00Z
  interval: 15m
  burst: {readings: 3, gap: 1s}
  span: 730d

steps:
  - name: batching
    dataset: &each_second {sensors: 100000, interval: 1s, burst: {readings: 1}, span: 1d}
    ingest: {clients: [1, 12], batch_size: [1k, 5k, 10k, 20k, 50k, 100k], batches: 500}
  - name: cardinality
    dataset: {<<: *each_second, sensors: [1k, 10k, 100k, 1M]}
    ingest: {clients: 1, batch_size: 20k, batches: 500}
  - name: concurrency
    dataset: {<<: *each_second, sensors: 20k}
    ingest: {clients: [1, 2, 4, 8, 12, 18, 24, 36, 48], batch_size: 20k, batches: 500}
  - name: load
    ingest: {clients: 12, batch_size: 20k}

  - name: mean
    query: &mean {type: downsample, sensors: 10, window: 2d, bucket: 30m, aligned: true, runs: 100}
  - name: mean-rollup
    query: {<<: *mean, rollup: true}
  - name: raw
    query: {type: raw, window: 1h, runs: 100}
  - name: out-of-range
    query: {type: out_of_range, window: 90d, bucket: 1h, runs: 100}
  - name: stddev
    query: {type: aggregate, function: stddev, window: 2d, runs: 100}
  - name: difference
    query: {type: difference, window: 2d, bucket: 30m, runs: 100}

  # 96% ask for the latest value. Of the rest, 75% touch the last day, 85% span at most a day, and
  # 60% ask for one sensor.
  - name: requests
    query:
      clients: 4
      runs: 10000
      mix:
        - {type: latest, weight: 480}
        - {name: recent-hours, weight: 8, type: raw, window: 6h, recent: 1d}
        - {name: recent-hours-many, weight: 5, type: raw, window: 6h, recent: 1d, sensors: 10}
        - {name: recent-week, weight: 1, type: downsample, window: 7d, bucket: 1h, recent: 1d}
        - {name: recent-week-many, weight: 1, type: downsample, window: 7d, bucket: 1h, recent: 1d,
           sensors: 10}
        - {name: older-hours, weight: 2, type: raw, window: 6h}
        - {name: older-hours-many, weight: 2, type: raw, window: 6h, sensors: 10}
        - {name: older-week, weight: 1, type: downsample, window: 7d, bucket: 1h}

  - name: requirement
    dataset: {<<: *each_second, span: 1h}
    ingest: {clients: 5, batch_size: 20k, rate: 100k}

scales:
  smoke:
    databases: &six
      - clickhouse
      - influxdb
      - timescaledb
      - clickhouse@long-range
      - influxdb@long-range
      - timescaledb@long-range
    dataset: {sensors: 12, span: 9d}
    steps:
      batching: {dataset: {sensors: 1000}, ingest: {clients: 1, batch_size: 1k, batches: 3}}
      cardinality: {dataset: {sensors: [100, 2000]}, ingest: {batch_size: 2k, batches: 2}}
      concurrency: {dataset: {sensors: 1000}, ingest: {clients: 2, batch_size: 1k, batches: 2}}
      load: {ingest: {clients: 2, batch_size: 2k}}
      mean: &three {query: {runs: 3}}
      mean-rollup: *three
      raw: *three
      out-of-range: {query: {window: 5d, runs: 3}}
      stddev: *three
      difference: *three
      requests:
        query:
          runs: 25
          mix: [{type: latest, weight: 24}, {name: recent-hours, type: raw, window: 6h, recent: 1d}]
      requirement: {dataset: {sensors: 1000, span: 2s}, ingest: {batch_size: 200, rate: 1000}}

  quick:
    databases: *six
    dataset: {sensors: 200, span: 14d}
    steps:
      batching: {dataset: {sensors: 1000}, ingest: {batch_size: [1k, 20k], batches: 2}}
      cardinality: {dataset: {sensors: [1k, 100k]}, ingest: {batches: 10}}
      concurrency: {ingest: {clients: [2, 8], batches: 3}}
      mean: &ten {query: {runs: 10}}
      mean-rollup: *ten
      raw: *ten
      out-of-range: {query: {window: 10d, runs: 10}}
      stddev: *ten
      difference: *ten
      requests: {query: {runs: 500}}
      requirement: {dataset: {span: 10s}}

  paper: {}
