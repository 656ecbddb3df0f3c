---
debian_root_dir: "{{ testbed_home }}/roots/{{ debian_root_suite }}"
# The start of a command line: add an owner, the folders to share, `--` and the program.
debian_root_enter:
  - unshare
  - --mount
  - --propagation=private
  - "{{ testbed_home }}/roots/enter"
  - "{{ debian_root_dir }}"
# mmdebstrap leaves the proxy's setting here, so it is replaced under the same name.
__debian_root_apt_config: etc/apt/apt.conf.d/99mmdebstrap
