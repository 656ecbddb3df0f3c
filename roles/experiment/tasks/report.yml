---
- name: Write the report and check every row
  tsbed_report:
    results_dir: "{{ results_dir }}"
    run_id: "{{ __experiment_run.folder | basename if __experiment_run is defined else run_id }}"
