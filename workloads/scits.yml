---
# Mostafa, Wehbi, Chilingaryan, Kopmann: "SciTS", SSDBM 2022, doi:10.1145/3538712.3538723.
# As written it is the paper's experiment; docs/method.md lists where ours differs.
version: 1
description: The ingestion workloads and the five queries of the SciTS paper

dataset: {sensors: 100000, start: 2022-01-01T00:00:00Z, interval: 45s, span: 15d}

steps:
  - name: batching
    ingest: {clients: 1, batch_size: [1000, 5000, 10000, 20000, 50000, 100000], batches: 500}
  - name: concurrency
    ingest: {clients: [1, 2, 4, 8, 12, 18, 24, 36, 48], batch_size: 20000, batches: 500}
  - name: scaling
    ingest: {clients: 48, batch_size: 20000}
  - name: q1
    query: {type: raw, sensors: 10, window: 10m, runs: 20, cache: cold}
  - name: q2
    query: {type: out_of_range, window: 3h, bucket: 1h, runs: 20, cache: cold}
  - name: q3
    query: {type: aggregate, function: stddev, sensors: 10, window: 1h, runs: 20, cache: cold}
  - name: q4
    query:
      {type: downsample, function: avg, sensors: 10, window: 24h, bucket: 1h, runs: 20, cache: cold}
  - name: q5
    query: {type: difference, function: avg, window: 24h, bucket: 1h, runs: 20, cache: cold}
  - name: q1-cold # for the scales whose other queries are warm
    skip: true
    query: {type: raw, sensors: 10, window: 10m, runs: 2, cache: cold}

scales:
  smoke:
    dataset: {sensors: 50, interval: 60s, span: 26h}
    steps:
      batching: {ingest: {batch_size: 1000, batches: 5}}
      concurrency: {ingest: {clients: 4, batch_size: 2000, batches: 3}}
      scaling: {ingest: {clients: 2}}
      q1: &three_warm {query: {runs: 3, cache: warm}}
      q2: *three_warm
      q3: *three_warm
      q4: *three_warm
      q5: *three_warm
      q1-cold: {skip: false, query: {runs: 1}}

  quick:
    repeats: 3
    dataset: {sensors: 1000, interval: 60s, span: 26h}
    steps:
      batching: {ingest: {batch_size: [1000, 20000], batches: 20}}
      concurrency: {ingest: {clients: [2, 8], batches: 3}}
      scaling: {ingest: {clients: 8}}
      q1: &five_warm {query: {runs: 5, cache: warm}}
      q2: *five_warm
      q3: *five_warm
      q4: *five_warm
      q5: *five_warm
      q1-cold: {skip: false}

  medium:
    repeats: 3
    dataset: {sensors: 10000, span: 3d}
    steps:
      batching: {ingest: {batches: 100}}
      concurrency: {ingest: {batches: 25}}

  paper: {}
