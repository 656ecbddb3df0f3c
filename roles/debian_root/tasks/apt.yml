---
- name: Let the root resolve names as the host does
  ansible.builtin.copy:
    src: /etc/{{ item }}
    dest: "{{ debian_root_dir }}/etc/{{ item }}"
    remote_src: true
    mode: "0644"
  loop: [hosts, resolv.conf]

- name: Give the root's apt the proxy
  ansible.builtin.copy:
    content: "{{ testbed_apt_config }}\n"
    dest: "{{ debian_root_dir }}/{{ __debian_root_apt_config }}"
    mode: "0600"
  no_log: true

- name: Install {{ __debian_root_installed.missing | join(', ') }}
  ansible.builtin.command:
    argv: "{{ debian_root_enter + ['0:0', '--'] + item }}"
  loop:
    - [dpkg, --configure, --pending] # what an interruption left
    - [apt-get, update]
    - "{{ ['apt-get', 'install', '--yes', '--no-install-recommends'] + debian_root_packages }}"
    - [apt-get, clean]
  environment:
    DEBIAN_FRONTEND: noninteractive
    LC_ALL: C.UTF-8
    TMPDIR: /tmp
  changed_when: true
  tags: [slow]

- name: Read the installed versions
  tsbed_packages:
    names: "{{ debian_root_packages }}"
    root: "{{ debian_root_dir }}"
  register: __debian_root_installed
