---
# In files, since a variable of the environment would show a proxy's password on a command line.
- name: Configure downloads
  tsbed_files:
    files:
      - {path: "{{ testbed_downloads_dir }}", mode: "0700"}
      - path: "{{ testbed_downloads_dir }}/apt.conf"
        content: "{{ testbed_apt_config }}\n"
        mode: "0600"
      - path: "{{ testbed_downloads_dir }}/pip.conf"
        content: "{{ lookup('ansible.builtin.template', 'pip.conf.j2') }}"
        mode: "0600"
  no_log: true
  when: testbed_download_environment | length > 0
