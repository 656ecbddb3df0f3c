---
- name: Check the plan and the hosts
  hosts: servers:clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  roles:
    - role: preflight
      tags: [always]

- name: Provision every host
  hosts: servers:clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Configure downloads
      ansible.builtin.import_role:
        name: testbed
        tasks_from: downloads.yml
      tags: [always]
    - name: Prepare the server's storage
      ansible.builtin.import_role:
        name: storage
      when: inventory_hostname in testbed_servers
      tags: [storage, databases]
    - name: Create the testbed's user and folders
      ansible.builtin.import_role:
        name: testbed
        tasks_from: base.yml
      tags: [testbed, host_tuning, glances, databases, bench_client]
    - name: Tune the host
      ansible.builtin.import_role:
        name: host_tuning
      tags: [host_tuning]
    - name: Install the monitors
      ansible.builtin.import_role:
        name: glances
      tags: [glances]

- name: Provision the server
  hosts: servers
  become: true
  gather_facts: false
  any_errors_fatal: true
  tags: [databases]
  tasks:
    - name: Prepare what all servers need
      ansible.builtin.import_role:
        name: db_service
        tasks_from: host.yml
      tags: [bench_client] # which needs the password
    - name: Provision each target
      ansible.builtin.include_role:
        name: "{{ db_service_target.database }}"
      loop: "{{ __preflight_plan.targets }}"
      loop_control:
        loop_var: db_service_target
        label: "{{ db_service_target.name }}"

- name: Provision the client
  hosts: clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  roles:
    - role: bench_client
      tags: [bench_client]

- name: Release the hosts
  ansible.builtin.import_playbook: release.yml
  when: __site_together is not defined
