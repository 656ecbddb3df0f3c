---
- name: Create the hosts
  hosts: localhost
  gather_facts: false
  tags: [always]
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Boot a container for each
      community.docker.docker_container:
        name: "{{ item.name }}"
        hostname: "{{ item.name }}"
        image: "{{ item.image }}"
        networks: [{name: "{{ lookup('ansible.builtin.env', 'TSBED_TEST_NETWORK') }}"}]
        devices: "{{ item.devices | default(omit) }}"
        env: {container: docker}
        tmpfs: [/run, /run/lock]
        cgroupns_mode: private
        capabilities: [SYS_ADMIN, NET_ADMIN, SYS_PTRACE]
        security_opts: [apparmor=unconfined, seccomp=unconfined]
      loop: "{{ molecule_yml.platforms }}"

    - name: Wait for systemd
      community.docker.docker_container_exec:
        container: "{{ item.name }}"
        command: systemctl is-system-running --wait
      register: system
      until: system.stdout in ['running', 'degraded']
      retries: 30
      delay: 1
      failed_when: system.stdout not in ['running', 'degraded']
      changed_when: false
      loop: "{{ molecule_yml.platforms }}"
