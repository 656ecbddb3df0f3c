---
# What to measure. `tsbed plan workload.yml` checks this file and says what it will take.
version: 1
description: A week of a plant's readings, and its dashboard
# databases: [clickhouse, timescaledb] # or -e db=...; else the usual four
repeats: 3 # a winner is named only from repeats

# Every sensor has one reading per interval.
dataset: {sensors: 2000, start: 2024-01-01, interval: 10s, span: 7d}

steps:
  - name: batching # a list is swept; each value starts from an empty table
    ingest: {clients: 2, batch_size: [1000, 10000], batches: 20}
  - name: load # without `batches`: the whole dataset
    ingest: {clients: 4, batch_size: 20000}
  - name: last-hour # queries run on the whole dataset
    query: {type: raw, sensors: 5, window: 1h, runs: 20}
  - name: daily-trend
    query: {type: downsample, function: avg, sensors: 10, window: 24h, bucket: 15m, runs: 20}

# Changes laid over the above, chosen with -e scale=NAME. The default is quick.
scales:
  smoke:
    repeats: 1
    dataset: {sensors: 50, interval: 60s, span: 26h}
    steps: {batching: {ingest: {batches: 2}}}
  quick:
    dataset: {sensors: 200, span: 26h}
  full: {}
