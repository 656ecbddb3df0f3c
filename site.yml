---
# The first checks the hosts and keeps their leases, which the second gives back.
- name: Provision the testbed
  ansible.builtin.import_playbook: playbooks/provision.yml
  vars: &together
    __site_together: true

- name: Run the benchmark
  ansible.builtin.import_playbook: playbooks/benchmark.yml
  vars: *together

- name: Report the results
  ansible.builtin.import_playbook: playbooks/report.yml
