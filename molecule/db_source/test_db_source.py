"""The vendor's repository is a stand-in on the host's loopback, with Debian's package in it."""

import pytest

VENDOR = {"url": "http://127.0.0.1:8000", "suite": "stable", "key": "http://127.0.0.1:8000/key.asc"}
SERVE = """
export APT_CONFIG=/var/lib/tsbed/downloads/apt.conf GNUPGHOME=/root
apt-get install -qq -y --no-install-recommends apt-utils gpg gpg-agent
mkdir -p /srv/vendor/dists/stable/main/binary-amd64 && cd /srv/vendor && apt-get download influxdb
dpkg-deb --raw-extract influxdb_*.deb unpacked && rm influxdb_*.deb
sed -i 's/^Version:.*/Version: 1.6.7-vendor/' unpacked/DEBIAN/control
dpkg-deb -Znone --build unpacked influxdb.deb
apt-ftparchive packages . >dists/stable/main/binary-amd64/Packages
gpg --batch --passphrase '' --quick-generate-key vendor ed25519 sign
gpg --armor --export >key.asc
apt-ftparchive -oAPT::FTPArchive::Release::Suite=stable release dists/stable >Release
gpg --clearsign --output dists/stable/InRelease Release
echo 'Acquire::http::Proxy::127.0.0.1 "DIRECT";' >/etc/apt/apt.conf.d/loopback
systemd-run --unit=vendor python3 -m http.server --bind 127.0.0.1 --directory /srv/vendor 8000
"""


@pytest.fixture(scope="module")
def from_vendor(m1, provision):
    m1.run_expect([0], "sh -ec %s", SERVE)
    fingerprint = m1.check_output("gpg --homedir /root --with-colons -k | grep -m1 ^fpr").split(
        ":"
    )[9]

    def install(version, **changes):
        return provision(
            "--tags=databases",
            repository="vendor",
            tsbed_variants={"influxdb": {"extends": "stock", "version": version}},
            influxdb_vendor_repository=VENDOR | {"fingerprint": fingerprint} | changes,
        )

    return install


def assert_no_stray_service(m1):
    assert not m1.service("influxdb").is_running
    assert not m1.service("influxdb").is_enabled


def test_installing_started_nothing(m1):
    assert m1.package("influxdb").is_installed
    assert_no_stray_service(m1)


@pytest.mark.parametrize(
    "change",
    [{"fingerprint": "0" * 40}, {"url": "http://127.0.0.1:8000/moved"}],
    ids=["key", "moved"],
)
def test_a_repository_that_cannot_be_trusted_is_refused_and_leaves_apt_usable(
    m1, from_vendor, change
):
    output, status = from_vendor("1.6.7-vendor", **change)
    assert status != 0
    assert "cannot be read, or is not signed by the key" in output
    assert m1.check_output("find /etc/apt -name 'tsbed*'") == ""


def test_an_exact_version_comes_from_the_vendor(m1, from_vendor):
    output, status = from_vendor("1.5")
    assert status != 0
    assert "apt has no influxdb 1.5. It has 1.6.7-vendor" in output
    output, status = from_vendor("1.6.7-vendor")
    assert status == 0, output
    assert m1.package("influxdb").version == "1.6.7-vendor"
    assert_no_stray_service(m1)


def test_a_package_of_somebody_else_is_not_replaced(m1, from_vendor):
    m1.run_expect([0], "rm /var/lib/tsbed/packages/influxdb")
    output, status = from_vendor("1.6.7~rc0")
    assert status != 0
    assert "is installed, and not by tsbed" in output
