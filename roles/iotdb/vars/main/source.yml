---
__iotdb_version: 2.0.1-beta
__iotdb_home: "{{ testbed_home }}/iotdb"
__iotdb_jars: "{{ __iotdb_home }}/{{ __iotdb_version }}"
__iotdb_programs:
  launcher.py: "{{ lookup('ansible.builtin.file', 'launcher.py', rstrip=false) }}"

# The oldest that the release has from 17 on.
__iotdb_java_version: >-
  {{ 17 if ansible_facts.tsbed_host.distribution.version in ['12', '22.04'] else 21 }}
__iotdb_java_package: openjdk-{{ __iotdb_java_version }}-jre-headless
# Not the host's default, which may be any other.
__iotdb_java: >-
  /usr/lib/jvm/java-{{ __iotdb_java_version }}-openjdk-{{
  ansible_facts.tsbed_host.architecture | replace('x86_64', 'amd64') | replace('aarch64', 'arm64')
  }}/bin/java

__iotdb_maven_dir: "{{ __iotdb_home }}/maven"
__iotdb_maven_files:
  pom.xml: "{{ lookup('ansible.builtin.template', 'pom.xml.j2') }}"
  settings.xml: "{{ lookup('ansible.builtin.template', 'settings.xml.j2') }}"
# Otherwise the host's own settings for Maven hold.
__iotdb_is_routed: "{{ (testbed_proxy or iotdb_maven_mirror) is truthy }}"
__iotdb_maven:
  - mvn
  - --batch-mode
  - --quiet
  - --strict-checksums
  # A download that stalls would else be waited for half an hour.
  - -Daether.connector.requestTimeout=120000
  - -Dmaven.wagon.rto=120000
  - -Dmaven.repo.local={{ __iotdb_maven_dir }}/repository
  - org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
  - -DincludeScope=runtime
  - -DoutputDirectory=jars
  # A second back end for the log, which the first only warns about.
  - -DexcludeArtifactIds=slf4j-reload4j
