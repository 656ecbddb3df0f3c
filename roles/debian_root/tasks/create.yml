---
- name: Install mmdebstrap
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [mmdebstrap, debian-archive-keyring]

- name: Remove a root that was cut off half way
  ansible.builtin.command:
    argv: [rm, -rf, --one-file-system, "{{ debian_root_dir }}.part"]
    removes: "{{ debian_root_dir }}.part"

- name: Download a minimal Debian {{ debian_root_suite }}
  ansible.builtin.command:
    argv: >-
      {{ __debian_root_command
         + (['--aptopt=' ~ testbed_downloads_dir ~ '/apt.conf'] if testbed_proxy else [])
         + [debian_root_suite, debian_root_dir ~ '.part']
         + (['-'] if testbed_debian_mirror else []) }}
    # Not an argument, since a mirror's address may hold a login.
    stdin: >-
      {{ ['deb', testbed_debian_mirror, debian_root_suite, 'main'] | join(' ')
         if testbed_debian_mirror else omit }}
  vars:
    __debian_root_command:
      - unshare
      - --mount
      - --propagation=private
      - mmdebstrap
      - --variant=apt
      - --format=directory
      - --keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  register: __debian_root_download
  changed_when: true
  failed_when: __debian_root_download.rc != 0 and 'NO_PUBKEY' not in __debian_root_download.stderr
  tags: [slow]

- name: Refuse a keyring that is too old
  ansible.builtin.fail:
    msg: >-
      This host's Debian keyring is too old for {{ debian_root_suite }}. Install the package
      debian-archive-keyring of Debian 12 or later with dpkg -i, or use -e source=packages.
  when: __debian_root_download.rc != 0

- name: Keep the root's packages from starting services
  ansible.builtin.copy:
    content: |
      #!/bin/sh
      exit 101
    dest: "{{ debian_root_dir }}.part/usr/sbin/policy-rc.d"
    mode: "0755"

# A server may look its own user up. Packages then choose other ids for theirs.
- name: Name our user inside the root
  ansible.builtin.lineinfile:
    path: "{{ debian_root_dir }}.part/etc/passwd"
    line: "{{ testbed_user }}:x:{{ testbed_owner }}::/nonexistent:/usr/sbin/nologin"

- name: Put the root in place
  ansible.builtin.command:
    argv: [mv, --no-target-directory, "{{ debian_root_dir }}.part", "{{ debian_root_dir }}"]
    creates: "{{ debian_root_dir }}"
