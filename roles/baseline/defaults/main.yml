---
# Measure the data disk with fio, and the path from the client with iperf3, before each benchmark.
baseline_disk: false
baseline_network: false
baseline_seconds: 10
baseline_file_mb: 4096
