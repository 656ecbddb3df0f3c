---
- name: Remove an environment that was cut off half way, and its downloads
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: ["{{ __mongodb_prefix }}", "{{ __mongodb_conda_dir }}/pkgs"]

# In a file, since a variable of the environment would show a proxy's password on a command line.
- name: Configure the conda client
  tsbed_files:
    files:
      - {path: "{{ __mongodb_conda_dir }}", mode: "0755"}
      - path: "{{ __mongodb_conda_dir }}/tsbed.yml"
        content: "{{ __mongodb_conda_settings | to_nice_yaml }}"
        mode: "0600"
  no_log: true

- name: Install from conda-forge mongodb {{ __mongodb_version }}
  ansible.builtin.command:
    argv:
      - sh
      - -c
      - umask 022 && exec "$0" "$@"
      - "{{ __mongodb_found.stdout_lines | first }}"
      - create
      - --yes
      - --override-channels
      - --channel=conda-forge
      - --prefix={{ __mongodb_prefix }}
      - mongodb=={{ __mongodb_version }}
  environment:
    CONDARC: "{{ __mongodb_conda_dir }}/tsbed.yml"
    CONDA_PKGS_DIRS: "{{ __mongodb_conda_dir }}/pkgs"
    MAMBA_ROOT_PREFIX: "{{ __mongodb_conda_dir }}"
  changed_when: true
  tags: [slow]

- name: Note that the environment is whole
  tsbed_files:
    files:
      - {path: "{{ __mongodb_complete }}", content: "", mode: "0644"}
