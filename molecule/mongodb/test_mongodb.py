import pytest

ASK = """
import sys, pymongo
client = pymongo.MongoClient(f"mongodb://{sys.argv[1]}127.0.0.1:17017")
print(client.admin.command("serverStatus")["wiredTiger"]["cache"]["maximum bytes configured"])
"""


def ask(m1, login):
    done = m1.run("/opt/tsbed/venv/bin/python -c %s %s", ASK, login)
    return done.stdout or done.stderr


def test_the_server_reports_its_settings_to_our_user_alone(m1, serving, password):
    with serving("mongodb"):
        assert ask(m1, f"tsbed:{password}@") == f"{2**29}\n"
        assert "Authentication failed" in ask(m1, "tsbed:wrong@")
        assert "requires authentication" in ask(m1, "")
        listening = [line for line in m1.socket.get_listening_sockets() if ":17017" in line]
        assert listening == ["tcp://127.0.0.1:17017"]


@pytest.mark.parametrize(
    ("client", "refused", "said"),
    [
        ("/nowhere/conda", True, "set mongodb_conda to the full path"),
        (None, False, "Install mongodb 8.0.23 from conda-forge"),
    ],
)
def test_a_dry_run_names_the_download_or_the_missing_client(m1, provision, client, refused, said):
    variants = {"mongodb": {"extends": "stock", "version": "8.0.23"}}
    output, status = provision(
        "--check", "--tags=databases", mongodb_conda=client, tsbed_variants=variants
    )
    assert (bool(status), said in output) == (refused, True), output
    assert m1.file("/opt/tsbed/conda/envs").listdir() == ["mongodb-8.3.7"]
