---
# Replays plant.csv, which make_plant.py prints. docs/your-data.md walks through it.
version: 1
description: Two hours of a boiler house, stretched to a day of 70 sensors

dataset:
  file: plant.csv
  repeat: {time: 12, sensors: 10}

steps:
  - name: load
    ingest: {clients: 2, batch_size: 5000}
  - name: trend
    query: {type: raw, sensors: 3, window: 30m, runs: 20}
  - name: shift
    query: {type: downsample, function: avg, sensors: 7, window: 8h, bucket: 10m, runs: 20}
  - name: overheating
    query: {type: out_of_range, sensors: [2], window: 8h, bucket: 1h, min: 70, max: 86, runs: 20}
