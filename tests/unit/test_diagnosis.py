import pytest

from tsbed import diagnosis

WELL = {"running": True, "free_bytes": 10**9}
FULL, DEAD = WELL | {"free_bytes": 0}, WELL | {"running": False}


@pytest.mark.parametrize(
    ("status", "health", "becomes", "message"),
    [
        ("wrong", WELL, "wrong", "said"),
        ("wrong", FULL, "failed", "the disk is full on s2 (0 B free); said"),
        ("unverified", DEAD, "unverified", "the server has ended on s2 (see its log); said"),
    ],
)
def test_a_server_s_fault_is_named_by_its_host(status, health, becomes, message):
    result = diagnosis.explained({"status": status, "message": "said"}, {"s1": WELL, "s2": health})
    assert (result["status"], result["message"]) == (becomes, message)
