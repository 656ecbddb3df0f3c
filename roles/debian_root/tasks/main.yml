---
- name: Look for the Debian root
  ansible.builtin.stat:
    path: "{{ debian_root_dir }}"
    get_mime: false
    get_attributes: false
  register: __debian_root_folder

- name: Create the Debian root
  ansible.builtin.include_tasks: create.yml
  when: not __debian_root_folder.stat.exists

- name: Install the script that enters it
  ansible.builtin.copy:
    src: enter
    dest: "{{ testbed_home }}/roots/enter"
    mode: "0755"

- name: Look for packages in the root
  tsbed_packages:
    names: "{{ debian_root_packages }}"
    root: "{{ debian_root_dir }}"
  register: __debian_root_installed

- name: Install what the root lacks
  ansible.builtin.include_tasks: apt.yml
  when: __debian_root_installed.missing | length > 0
