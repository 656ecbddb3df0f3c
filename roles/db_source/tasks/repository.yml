---
- name: Download the key of {{ db_source_repository.url }}
  ansible.builtin.command:
    argv:
      - /usr/lib/apt/apt-helper
      - download-file
      - "{{ db_source_repository.key }}"
      - "{{ __db_source_stem }}{{ db_source_number }}.asc"
  changed_when: true

- name: Add the repository, trusting one fingerprint
  ansible.builtin.copy:
    content: |
      Types: deb
      URIs: {{ db_source_repository.url }}
      Suites: {{ db_source_repository.suite }}
      Components: main
      Signed-By: {{ __db_source_stem }}{{ db_source_number }}.asc {{
        db_source_repository.fingerprint | replace(' ', '') | upper }}
    dest: "{{ __db_source_list }}{{ db_source_number }}.sources"
    mode: "0644"

- name: Read the repository
  block:
    - name: Fetch and check its package list
      ansible.builtin.command:
        argv:
          - apt-get
          - update
          - --error-on=any
          - --no-list-cleanup
          - -oDir::Etc::SourceList={{ __db_source_list }}{{ db_source_number }}.sources
          - -oDir::Etc::SourceParts=-
      changed_when: true
  rescue:
    - name: Say how to go on
      ansible.builtin.fail:
        msg: >-
          {{ db_source_repository.url }} cannot be read, or is not signed by the key
          {{ db_source_repository.fingerprint }}. If the vendor has moved it or changed the key,
          say so in the role's variable that ends in _vendor_repository.
