---
- name: Install {{ testbed_python_packages | first }}
  ansible.builtin.pip:
    name: "{{ testbed_python_packages }}"
    virtualenv: "{{ testbed_venv }}"
    virtualenv_command: /usr/bin/python3 -m venv
    extra_args: --no-deps --no-cache-dir --disable-pip-version-check
    umask: "0022"
  environment: "{{ testbed_download_environment }}"
  tags: [slow]
