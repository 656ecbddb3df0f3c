---
# Will it hold my 20,000 sensors at 1 Hz while dashboards read? docs/your-load.md walks through it.
version: 1
description: The highest rate that a database sustains for 20,000 sensors, beside dashboards

dataset: {sensors: 20000, interval: 1s, span: 1h, values: walk}

steps:
  - name: plant
    capacity: {write_p99: 1s, query_p99: 500ms, preload: 1h, trial: 30s, hold: 10min}
    ingest: {clients: 2, batch_size: 10000}
    query:
      clients: 4
      rate: 5
      mix:
        - {type: latest, weight: 4}
        - {name: trend, type: downsample, sensors: 8, window: 30s, bucket: 5s, recent: 1s}

scales:
  quick: # shows how it works; so small a table and so short a hold flatter every database
    steps:
      plant: {capacity: {preload: 40s, trial: 3s, hold: 10s, precision: 25%}}
  full: {}
