---
# A vendor's repository is known to apt only while it is needed. So one that has moved breaks
# nothing else, and no upgrade of the host changes the version.
- name: Install, and leave apt as it was
  environment: "{{ testbed_download_environment }}"
  block:
    - name: Add the vendor's repositories
      ansible.builtin.include_tasks: repository.yml
      loop: "{{ __db_source_repositories }}"
      loop_control:
        loop_var: db_source_repository
        index_var: db_source_number

    - name: Update the host's package lists # noqa: command-instead-of-module (see testbed)
      ansible.builtin.command: apt-get update
      changed_when: true
      failed_when: false

    - name: Choose exact versions
      tsbed_packages:
        names: "{{ db_source_spec.packages | list }}"
        versions: "{{ db_source_spec.packages }}"
        ours: "{{ ansible_facts.tsbed_host.own_packages }}"
        pin: true
      register: __db_source_pinned

    - name: Note the packages as ours, and keep them from setting a server up
      tsbed_files:
        files: "{{ __db_source_notes + __db_source_before }}"

    - name: Install {{ __db_source_pinned.missing | join(', ') }}
      ansible.builtin.apt:
        name: "{{ __db_source_pinned.missing }}"
        install_recommends: false
        allow_downgrade: true
        fail_on_autoremove: true
        policy_rc_d: 101
        lock_timeout: 300
      environment:
        SYSTEMD_OFFLINE: "1" # for scripts that go past policy-rc.d, straight to systemctl
      tags: [slow]

  always:
    - name: Leave apt as it was
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ __db_source_transient }}"

# Only here: a unit that somebody starts later is not ours to stop.
- name: Keep the new packages' own units from starting at boot
  ansible.builtin.systemd_service:
    name: "{{ item.value }}"
    enabled: false
  loop: "{{ db_source_spec.units | default({}) | dict2items }}"
  when: ansible_facts.tsbed_host.systemd and item.key in __db_source_installed.missing

- name: Read the installed versions
  ansible.builtin.import_tasks: look.yml

- name: Describe the host with its new packages
  ansible.builtin.import_role:
    name: testbed
    tasks_from: describe.yml
