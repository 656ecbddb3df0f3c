---
- name: Check what is provisioned
  hosts: servers:clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  pre_tasks:
    - name: Leave the benchmark out of a dry run
      ansible.builtin.meta: end_play
      when: ansible_check_mode
  tasks:
    # Included, since skipped tasks would overwrite what the first check registered.
    - name: Check the plan and the hosts
      ansible.builtin.include_role:
        name: preflight
      when: __site_together is not defined
    - name: Describe what was just provisioned
      ansible.builtin.import_role:
        name: testbed
        tasks_from: describe.yml
      when: __site_together is defined
    - name: Check the disks' health
      ansible.builtin.import_role:
        name: preflight
        tasks_from: fit.yml
    - name: Measure the hardware, if asked to
      ansible.builtin.import_role:
        name: baseline

# One host leads and delegates, so that a failure on any host takes the same path.
- name: Benchmark
  hosts: clients[0]
  become: true
  gather_facts: false
  tags: [self_reporting]
  roles:
    - role: experiment
      when: not ansible_check_mode

- name: Release the hosts
  ansible.builtin.import_playbook: release.yml

# In site.yml this is left to the report, which is written first.
- name: Check the rows
  hosts: clients[0]
  gather_facts: false
  tags: [self_reporting]
  tasks:
    - name: Fail unless every row passes
      tsbed_run:
        state: passed
        run: "{{ __experiment_run.folder }}"
      when: __site_together is not defined and not ansible_check_mode
