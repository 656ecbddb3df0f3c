---
- name: Install Maven
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [maven]

- name: Download, and leave only the jars
  block:
    - name: Tell Maven what to get, and how
      tsbed_files:
        files: >-
          {{ [{'path': __iotdb_maven_dir, 'mode': '0700'}]
             + __iotdb_maven_files | tsbed_files_in(__iotdb_maven_dir, mode='0600') }}
      no_log: true

    - name: Download IoTDB {{ __iotdb_version }}
      ansible.builtin.command:
        argv: "{{ __iotdb_maven + (['--settings=settings.xml'] if __iotdb_is_routed else []) }}"
        chdir: "{{ __iotdb_maven_dir }}"
      changed_when: true
      tags: [slow]

    - name: Let the server read the jars
      ansible.builtin.file:
        path: "{{ __iotdb_maven_dir }}/jars"
        mode: u=rwX,go=rX
        recurse: true

    # In one step, so that a folder which is there is whole.
    - name: Put the jars in place
      ansible.builtin.command:
        argv: [mv, --no-target-directory, "{{ __iotdb_maven_dir }}/jars", "{{ __iotdb_jars }}"]
        creates: "{{ __iotdb_jars }}"

  always:
    - name: Remove Maven's folder
      ansible.builtin.file:
        path: "{{ __iotdb_maven_dir }}"
        state: absent
