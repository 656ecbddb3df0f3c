---
- name: Refuse disks that are missing, degraded or rebuilding
  tsbed_check:
    what: storage
    mode: "{{ __preflight_plan.storage.mode }}"
  when: __preflight_is_server
