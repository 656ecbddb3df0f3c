---
__storage_layout: "{{ testbed_storage_variables | tsbed_storage_layout }}"
