---
- name: Make a folder for the new build, in place of the old one
  ansible.builtin.file:
    path: "{{ __bench_client_dir }}"
    state: "{{ item }}"
    mode: "0755"
  loop: [absent, directory]

# One archive, since `copy` takes two round trips a file.
- name: Send the sources
  block:
    - name: Make a scratch file on the control machine
      ansible.builtin.tempfile:
        suffix: .tar.gz
      delegate_to: localhost
      become: false
      changed_when: false
      register: __bench_client_archive

    - name: Pack the sources
      community.general.archive:
        path: ["{{ __bench_client_sources }}/Makefile", "{{ __bench_client_sources }}/src"]
        dest: "{{ __bench_client_archive.path }}"
        format: gz
        mode: "0600"
      delegate_to: localhost
      become: false
      changed_when: false

    - name: Unpack tsbench's sources
      ansible.builtin.unarchive:
        src: "{{ __bench_client_archive.path }}"
        dest: "{{ __bench_client_dir }}"
        extra_opts: [--no-same-owner, --touch]
  always:
    - name: Remove the scratch file
      ansible.builtin.file:
        path: "{{ __bench_client_archive.path }}"
        state: absent
      delegate_to: localhost
      become: false
      changed_when: false
      when: __bench_client_archive.path is defined
