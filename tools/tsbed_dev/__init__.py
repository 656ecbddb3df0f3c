"""Tools for working on tsbed itself: a harness for real servers, and `make bench`. Not shipped."""

import ansible.module_utils

from tsbed import paths

# Ansible does this for the modules that it sends to a host.
ansible.module_utils.__path__.append(str(paths.TREE / "plugins" / "module_utils"))
