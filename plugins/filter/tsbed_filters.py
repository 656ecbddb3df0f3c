"""Filters that hand arithmetic and decisions to the Python package."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ansible.errors import AnsibleFilterError

from tsbed import baselines, cores, paths, storage, testbed, tuning, units
from tsbed.errors import TsbedError


def _filter(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: object, **kwargs: object) -> object:
        try:
            return function(*args, **kwargs)
        except (TsbedError, ValueError) as error:
            raise AnsibleFilterError(str(error)) from None

    return call


class FilterModule:
    """Ansible's entry point."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {
            "tsbed_cores": _filter(cores.split),
            "tsbed_files_in": _filter(testbed.files_in),
            "tsbed_baselines": _filter(baselines.summarise),
            "tsbed_renamed": _filter(testbed.renamed),
            "tsbed_seconds": _filter(lambda text: units.parse_duration(text) // 10**6),
            "tsbed_storage_layout": _filter(storage.layout),
            "tsbed_sections": _filter(testbed.sections),
            "tsbed_source_digest": _filter(paths.source_digest),
            "tsbed_tune": _filter(tuning.for_host),
        }
