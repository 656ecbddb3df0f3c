---
debian_root_dir: "{{ testbed_home }}/roots/{{ debian_root_suite }}"
# The start of a command line: add an owner, the folders to share, `--` and the program.
debian_root_enter:
  - unshare
  - --mount
  - --propagation=private
  - "{{ testbed_home }}/roots/enter"
  - "{{ debian_root_dir }}"
debian_root_owner: "{{ __testbed_account.uid }}:{{ __testbed_account.group }}"
