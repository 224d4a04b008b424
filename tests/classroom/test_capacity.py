import pytest

from sparkcourse.classroom.run.capacity import jobs_that_fit
from tests.submissions import write_tree

GB = 2**30
VERSION_2, VERSION_1 = "0::/pod/grader\n", "4:memory:/grader\n3:cpu,cpuacct:/grader\n"


def fit(root, groups, files):
    limits = {f"sys/fs/cgroup/{name}": f"{value}\n" for name, value in files.items()}
    return jobs_that_fit(write_tree(root, {"proc/self/cgroup": groups, **limits}))


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (VERSION_2, {"pod/grader/cpu.max": "100000 100000"}),
        (VERSION_2, {"pod/grader/memory.max": "max", "pod/memory.max": 4 * GB}),
        (VERSION_2, {"memory.max": GB}),
        (VERSION_1, {"memory/memory.limit_in_bytes": 4 * GB}),
        (VERSION_1, {f"cpu,cpuacct/grader/cpu.cfs_{n}_us": 1000 for n in ("quota", "period")}),
    ],
)
def test_a_containers_limit_leaves_room_for_one_job(tmp_path, groups, files):
    assert fit(tmp_path, groups, files) == 1


def test_no_limit_is_the_same_as_no_container(tmp_path):
    files = {
        "cpu.max": "max 100000",
        "memory.max": "max",
        "cpu,cpuacct/cpu.cfs_quota_us": -1,
        "cpu,cpuacct/cpu.cfs_period_us": 100000,
    }
    assert fit(tmp_path, VERSION_2 + VERSION_1, files) == jobs_that_fit(tmp_path / "no system")
