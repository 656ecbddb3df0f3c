---
- name: Report
  hosts: clients[0]
  gather_facts: false
  tags: [self_reporting]
  tasks:
    - name: Write the report
      ansible.builtin.import_role:
        name: experiment
        tasks_from: report.yml
      when: not ansible_check_mode
