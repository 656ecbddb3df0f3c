---
# Arnst, Herpich, Plenk, Wöltche: "Comparative Evaluation of Database Read and Write Performance in
# an Internet of Things Context", 2019. As written it is that study; docs/studies.md lists where
# ours differs.
version: 1
description: What five channels at 1 kHz cost to write in real time, and to read by machine cycle
databases: [mariadb@individual, mariadb@bulk, mongodb@individual, mongodb@bulk, influxdb@udp]

dataset: {sensors: 5, start: 2022-01-01T00:00:00Z, interval: 1ms, span: 20m, values: cycle}

steps:
  - name: write
    ingest: {clients: 1, batch_size: auto, rate: 5000, warmup: 5 min}
  - name: read
    query: {type: cycle, sensors: 5, rate: 3, runs: 3600, warmup: 5 min}

score:
  difficulty: {mariadb: 5, mongodb: 4, influxdb: 1} # the study's own judgement

scales:
  smoke:
    dataset: {span: 4s}
    steps:
      write: {ingest: {warmup: 1s}}
      read: {query: {runs: 4, warmup: 1}}

  quick:
    dataset: {span: 24s}
    steps:
      write: {ingest: {warmup: 4s}}
      read: {query: {runs: 33, warmup: 1s}}

  paper: {}
