---
- name: Put the kernel's old settings back
  tsbed_kernel:
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"
  when: ansible_facts.tsbed_host.tuned
  tags: [itemised]
