---
- name: Provision the testbed
  ansible.builtin.import_playbook: playbooks/provision.yml

- name: Run the benchmark
  ansible.builtin.import_playbook: playbooks/benchmark.yml

- name: Report the results
  ansible.builtin.import_playbook: playbooks/report.yml
