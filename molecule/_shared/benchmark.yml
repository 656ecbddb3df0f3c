---
# A side effect, since a benchmark is never the same twice.
- name: Benchmark
  ansible.builtin.import_playbook: ../../playbooks/benchmark.yml
