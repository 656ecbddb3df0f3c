---
- name: Look for a build of these sources with other drivers
  ansible.builtin.stat:
    path: "{{ __bench_client_program | dirname }}"
  register: __bench_client_begun

- name: Send the sources
  ansible.builtin.include_tasks: send.yml
  when: not __bench_client_begun.stat.exists

- name: Compile tsbench
  community.general.make:
    chdir: "{{ __bench_client_dir }}"
    jobs: "{{ ansible_facts.tsbed_host.cpus }}"
    params:
      BUILD: "{{ __bench_client_build }}"
      PROGRAM: "{{ __bench_client_name }}"
      DRIVERS: "{{ __preflight_plan.client_drivers | join(' ') }}"

- name: Let the unprivileged user run it, whatever the umask
  ansible.builtin.file:
    path: "{{ item }}"
    mode: "0755"
  loop: ["{{ __bench_client_program | dirname }}", "{{ __bench_client_program }}"]
