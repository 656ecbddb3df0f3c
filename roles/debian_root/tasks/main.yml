---
# Installs `debian_root_packages`, and leaves their versions in `__debian_root_installed.versions`.
- name: Install the script that enters a root
  tsbed_files:
    files:
      # A root's user ids collide with the host's, and it has setuid programs: only root may go in.
      - {path: "{{ debian_root_dir | dirname }}", mode: "0700"}
      - path: "{{ debian_root_dir | dirname }}/enter"
        content: "{{ lookup('ansible.builtin.file', 'enter', rstrip=false) }}"
        mode: "0755"

- name: Look for packages in the root
  tsbed_packages:
    names: "{{ debian_root_packages }}"
    root: "{{ debian_root_dir }}"
  register: __debian_root_installed

- name: Create the root
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'create.yml' }}"
  vars:
    testbed_deed: Download a minimal Debian {{ debian_root_suite }} into {{ debian_root_dir }}
  when: not __debian_root_installed.root_exists

- name: Install what the root lacks
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'apt.yml' }}"
  vars:
    testbed_deed: Install into that root {{ __debian_root_installed.missing | join(', ') }}
  when: __debian_root_installed.missing | length > 0
