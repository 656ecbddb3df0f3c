"""Where a target's binaries come from: its source, repository, image and version."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from tsbed.errors import TsbedError, suggest

SOURCES = ("portable", "packages", "docker")
REPOSITORIES = ("vendor", "distribution")


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Packages(_Entry):
    """The usual repository, and whether each major version has packages of its own."""

    repository: str
    majors_side_by_side: bool = False


class Docker(_Entry):
    """The vendor's image, with a place for `{version}`."""

    image: str


class Offers(_Entry):
    """A catalogue entry's `sources`. `refused` gives the reason for a major version."""

    portable: bool = False
    packages: Packages | None = None
    docker: Docker | None = None
    version: str | None = None
    refused: dict[str, str] = {}


def _major(version: str | None) -> str:
    return (version or "").partition(".")[0]


def _image(target: Mapping[str, Any], usual: Docker, default: str | None) -> dict[str, Any]:
    image, version = target["image"], target["version"]
    if image is None:
        version = version or default
        return {"image": usual.image.format(version=version), "version": version}
    tagged = re.search(r":v?(\d+(?:\.\d+)*)[^/]*$", image.partition("@")[0])
    if not (version or tagged):
        raise TsbedError(f"{target['name']}: the tag of {image} is no version. Add `version`.")
    return {"image": image, "version": version or (tagged and tagged[1])}


def settle(target: Mapping[str, Any], offers: Offers) -> dict[str, Any]:
    """Return a target's `version`, `repository` and `image`; those of other sources are None."""
    name, source = target["name"], target["source"]
    offered = [known for known in SOURCES if getattr(offers, known)]
    if source not in offered:
        raise TsbedError(
            f"{name} cannot be installed from source '{source}'. Choose from: {', '.join(offered)}."
        )
    found = {"version": target["version"], "repository": None, "image": None}
    if source == "docker" and offers.docker:
        found |= _image(target, offers.docker, offers.version)
    elif source == "packages" and offers.packages:
        found["repository"] = repository = target["repository"] or offers.packages.repository
        if repository not in REPOSITORIES:
            raise TsbedError(f"{name}: unknown repository. {suggest(repository, REPOSITORIES)}")
        if repository == "vendor":
            found["version"] = found["version"] or offers.version
    if found["version"] and not re.fullmatch(r"\d[\w.+~-]*", found["version"]):
        raise TsbedError(
            f'{name}: \'{found["version"]}\' is not a version, such as "17" or "2.1.1".'
        )
    if reason := offers.refused.get(_major(found["version"])):
        raise TsbedError(f"{name}: {reason}")
    return found


def check_side_by_side(targets: list[dict[str, Any]], offers: Mapping[str, Offers]) -> None:
    """Refuse two targets of which apt would install one over the other."""
    first: dict[tuple[str, str], dict[str, Any]] = {}
    for target in targets:
        packages = offers[target["database"]].packages
        if target["source"] == "packages" and packages:
            place = _major(target["version"]) if packages.majors_side_by_side else ""
            other = first.setdefault((target["database"], place), target)
            if any(other[key] != target[key] for key in ("version", "repository")):
                raise TsbedError(
                    f"{other['name']} and {target['name']} need different builds of the same "
                    "packages, and a host holds only one. Give one of them `source: docker`."
                )
