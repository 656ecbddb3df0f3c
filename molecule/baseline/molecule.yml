---
ansible:
  playbooks: {side_effect: ../_shared/benchmark.yml}
provisioner:
  inventory:
    group_vars:
      all:
        steps: batching
        baseline_disk: true
        baseline_network: true
        baseline_seconds: 1
        baseline_file_mb: 32
