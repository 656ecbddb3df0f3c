---
# The nine scenarios of LuizFerK/iot-benchrunner, 2026. As written it is that study's small size;
# docs/studies.md lists where ours differs.
version: 1
description: Devices that write in batches, late or not, and ten kinds of query in mixes
databases: [iotdb, influxdb, timescaledb]

# A loop is one batch of every device, so a write's span is loops x timestamps x interval.
dataset: {devices: 10, sensors: 100, start: 2022-01-01T00:00:00Z, interval: 5s, span: 500000s}

# `write` comes last of the writes, since the reads need its rows. The warm-ups are for a JVM,
# and the mixes come after them.
steps:
  - name: batch-small
    dataset: {span: 5000s}
    ingest: {clients: 5, timestamps: 1, warmup: 1000}
  - name: batch-large
    dataset: {span: 5000000s}
    ingest: {clients: 5, timestamps: 1000, warmup: 1000}
  - name: out-of-order
    ingest: {clients: 5, timestamps: 100, warmup: 1000, late: {share: 20%, lag: 30m}}
  - name: write
    ingest: {clients: 5, timestamps: 100, warmup: 1000}

  - name: latest-point
    query: {<<: &warmed {clients: 5, runs: 7000, warmup: 2000}, type: latest}
  - name: downsample
    query: {<<: *warmed, type: downsample, function: count, window: 250s, bucket: 20s}
  - name: range-query
    query: {<<: *warmed, type: raw, window: 250s}
  - name: read
    query:
      <<: &readers {clients: 5, runs: 5000}
      mix:
        - {type: exact}
        - &range {name: range, type: raw, window: 250s}
        - &range_filtered {<<: *range, name: range-filtered, min: 1073741824, max: 2147483647}
        - &count {name: count, type: aggregate, function: count, window: 250s}
        - &count_filtered {<<: *count, name: count-filtered, min: 1073741824, max: 2147483647}
        - &count_all {<<: *count_filtered, name: count-filtered-all-time, window: all}
        - {type: downsample, function: count, window: 250s, bucket: 20s}
        - {type: latest}
        - {<<: *range, name: range-newest-first, order: newest_first}
        - {<<: *range_filtered, name: range-filtered-newest-first, order: newest_first}
  - name: value-filter
    query: {<<: *readers, mix: [*range_filtered, *count_filtered, *count_all]}

scales:
  smoke:
    dataset: {span: 2500s}
    steps:
      batch-small: {dataset: {span: 50s}, ingest: {warmup: 10}}
      batch-large: {dataset: {span: 10000s}, ingest: {warmup: 10}}
      out-of-order: {ingest: {warmup: 10, late: {lag: 5m}}}
      write: {ingest: {warmup: 10}}
      latest-point: &ten {query: {runs: 10, warmup: 0}}
      downsample: *ten
      range-query: *ten
      read: *ten
      value-filter: *ten

  quick:
    repeats: 3
    dataset: {span: 40000s}
    steps:
      batch-small: {dataset: {span: 4000s}, ingest: {warmup: 6000}}
      batch-large: {dataset: {span: 40000s}, ingest: {warmup: 20}}
      out-of-order: {ingest: {warmup: 200}}
      write: {ingest: {warmup: 200}}
      latest-point: &short {query: {runs: 1000, warmup: 800}}
      downsample: *short
      range-query: *short
      read: {query: {runs: 100}}
      value-filter: {query: {runs: 30}}

  small: {}
  paper: {}

  medium:
    dataset: {span: 2500000s}
    steps:
      batch-small: {dataset: {span: 25000s}}
      batch-large: {dataset: {span: 25000000s}}
      latest-point: &medium_warmed {query: {runs: 27000}}
      downsample: *medium_warmed
      range-query: *medium_warmed
      read: &medium {query: {runs: 25000}}
      value-filter: *medium

  large:
    dataset: {devices: 50, sensors: 1000, span: 2500000s}
    steps:
      batch-small: {dataset: {span: 25000s}, ingest: {clients: 10}}
      batch-large: {dataset: {span: 25000000s}, ingest: {clients: 10}}
      out-of-order: {ingest: {clients: 10}}
      write: {ingest: {clients: 10}}
      latest-point: &large_warmed {query: {clients: 10, runs: 52000}}
      downsample: *large_warmed
      range-query: *large_warmed
      read: &large {query: {clients: 10, runs: 50000}}
      value-filter: *large
