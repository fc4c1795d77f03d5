"""`submit` on a real, private Slurm: whatever befalls its jobs, the file is that of one run."""
import contextlib
import os
import re
import resource
import shlex
from pathlib import Path

import pytest
from cluster import clear, drain, private_cluster, queued, release, slurm, wait_for
from conftest import PROGRAM
from runs import ENDLESS, board, clean_run, contents, parts

SWEEP = board(20, 'method = "both"\ngames = 9000\nmetrics = ["mean", "p90", "pmf"]', "[1, 2]")
SUBMIT = ("submit", "job.toml", "-o", "out.h5")


@pytest.fixture(scope="module")
def cluster():
    with private_cluster("MaxArraySize=4", "PartitionName=short Nodes=localhost MaxTime=5"):
        yield


@pytest.fixture(autouse=True)
def empty_queue(cluster):
    yield
    clear()


@pytest.fixture
def log(tmp_path):
    def read(name):
        path = tmp_path / "out.h5.parts" / f"{name}.log"
        return path.read_text() if path.exists() else ""

    return read


def test_arrays_beyond_max_array_size_and_their_merge_equal_one_run(oddsmith, log, tmp_path):
    expected = clean_run(tmp_path, SWEEP)
    sent = oddsmith(*SUBMIT, "--shards", 6)
    assert re.findall(r"Queued job \d+: (.*)\.", sent.stderr) == [
        "4 shards", "2 shards", "the merge"]
    assert f"job {sent.stdout.strip()}: the merge" in sent.stderr
    drain()
    assert contents(tmp_path / "out.h5") == expected
    assert not parts(tmp_path) and "Wrote" in log("merge")
    assert all(f"Shard {shard}/6 is done" in log(f"shard-{shard}") for shard in range(6))
    for again in (SUBMIT + ("--shards", 6), ("submit", "out.h5.parts")):
        assert "is complete" in oddsmith(*again).stderr and not queued()

    # The folder has outlasted the work, for its logs, and must not pass for unfinished work.
    (tmp_path / "out.h5").unlink()
    assert "No such file" in oddsmith("status", "out.h5", status=2).stderr


def test_after_a_cancelled_task_only_its_shard_is_sent_again(oddsmith, log, tmp_path):
    expected = clean_run(tmp_path, SWEEP)
    oddsmith(*SUBMIT, "--shards", 3, "--", "--hold", "--comment", "two words")
    assert re.search("queue: 3 shards and the merge.*JobHeld", oddsmith("status", "out.h5").stdout)
    slurm("scancel", *queued("--name=oddsmith")[1:2])
    release()
    drain()
    assert not (tmp_path / "out.h5").exists()
    assert "Missing shards, of 3: 1." in log("merge")

    command = re.search(r"oddsmith (submit .*)", oddsmith("status", "out.h5").stdout)[1]
    assert command == "submit out.h5.parts"
    assert "2 with nothing left to do, 0 in the queue, 1 to send" in oddsmith(
        *shlex.split(command)).stderr
    release()
    drain()
    assert contents(tmp_path / "out.h5") == expected
    assert [log(f"shard-{shard}").count("runs shard") for shard in range(3)] == [1, 1, 1]


def test_submitting_again_leaves_queued_tasks_alone_and_keeps_one_merge(oddsmith, tmp_path):
    expected = clean_run(tmp_path, SWEEP)
    merge = oddsmith(*SUBMIT, "--shards", 2, "--", "--hold").stdout
    before = queued()
    assert oddsmith(*SUBMIT).stdout == merge and queued() == before
    assert "as 2 shards" in oddsmith(*SUBMIT, "--shards", 3, status=2).stderr

    slurm("scancel", queued("--name=oddsmith")[0])
    new_merge = oddsmith(*SUBMIT, "--", "--hold").stdout
    assert queued("--name=oddsmith-merge") == [new_merge.strip()] != [merge.strip()]
    assert queued("--name=oddsmith", field="%K") == ["0", "1"]
    release()
    drain()
    assert contents(tmp_path / "out.h5") == expected


def test_the_options_of_the_first_submit_are_kept(oddsmith, write):
    write("job.toml", SWEEP)
    comment = "it's\t$odd \\x41"
    oddsmith(*SUBMIT, "--shards", 1, "--", "--hold", "--comment", comment, "-t7", "--mem=300")
    clear()
    oddsmith("submit", "out.h5.parts", "--", "--mem-per-cpu=200")
    assert queued(field="%l,%m,%r") == ["7:00,200M,JobHeldUser"] * 2
    assert slurm("squeue", "--noheader", "--format=%k") == f"{comment}\n" * 2


def test_time_and_memory_are_asked_within_the_limits_of_the_partition(oddsmith, write, sanitized):
    write("job.toml", SWEEP)
    oddsmith(*SUBMIT, "--shards", 1, "--", "--hold")
    # The request follows a trial, which under a sanitizer takes far more of both.
    wanted = r"[\d:]+,\d+M" if sanitized else r"1\d:00,[2-4]\d\dM"
    assert all(re.fullmatch(wanted, job) for job in queued(field="%l,%m"))
    clear()
    oddsmith("submit", "out.h5.parts", "--", "--partition=short")
    assert queued(field="%l") == ["5:00"] * 2
    slurm("scancel", "--partition=short")


def test_variables_of_the_users_shell_do_not_derail_it(oddsmith, tmp_path):
    expected = clean_run(tmp_path, SWEEP)
    odd = os.environ | {"SCANCEL_INTERACTIVE": "1", "SCANCEL_PARTITION": "short",
                        "SBATCH_CLUSTERS": "elsewhere"}
    said = oddsmith(*SUBMIT, "--shards", 2, "--", "--hold", env=odd).stderr
    assert "SBATCH_CLUSTERS is passed over" in said
    slurm("scancel", queued("--name=oddsmith")[0])
    merge = oddsmith(*SUBMIT, env=odd, timeout=60).stdout
    assert queued("--name=oddsmith-merge") == [merge.strip()]
    release()
    drain()
    assert contents(tmp_path / "out.h5") == expected


def lasting_seconds(folder):
    """Like `clean_run`, for a job that outlasts the delivery of a signal on any machine."""
    games = 10_000_000
    while True:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        expected = clean_run(folder, board(1, f'method = "both"\ngames = {games}'))
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        if seconds > 2.5:
            return expected
        games = int(games * 3 / max(seconds, 0.01))


def test_a_requeued_task_goes_on_from_its_parts_and_the_merge_waits(oddsmith, log, tmp_path):
    expected = lasting_seconds(tmp_path)
    oddsmith(*SUBMIT, "--shards", 1)
    wait_for(lambda: parts(tmp_path))
    slurm("scancel", "--batch", "--signal=USR1", *queued("--name=oddsmith"))
    drain()
    assert re.search("is requeued.*runs shard.*Resuming.*status 0", log("shard-0"), re.DOTALL)
    assert contents(tmp_path / "out.h5") == expected


def test_a_task_saves_and_requeues_before_its_time_limit(oddsmith, write, log):
    write("job.toml", ENDLESS)
    oddsmith(*SUBMIT, "--shards", 1, "--", "--time=1")
    wait_for(lambda: "Resuming" in log("shard-0") or not queued())
    assert re.search("work is saved.*is requeued.*Resuming", log("shard-0"), re.DOTALL)
    assert "TIME LIMIT" not in log("slurm")


def threads_of_the_running_task():
    [job] = queued("--name=oddsmith", field="%A")
    for pid in re.findall(r"^\d+", slurm("scontrol", "listpids", job), re.MULTILINE):
        with contextlib.suppress(FileNotFoundError):
            if Path(f"/proc/{pid}/exe").readlink() == PROGRAM:
                return len(os.listdir(f"/proc/{pid}/task"))
    raise AssertionError("the task does not run the program")


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="this needs two CPUs")
def test_a_task_uses_its_cpus_and_stays_cancelled(oddsmith, write, log, tmp_path):
    write("job.toml", ENDLESS)
    threads = []
    for options in ([], ["--", "--cpus-per-task=2"]):
        saved = len(parts(tmp_path))
        oddsmith(*SUBMIT, "--shards", 1, *options)
        wait_for(lambda: len(parts(tmp_path)) > saved)
        threads.append(threads_of_the_running_task())
        slurm("scancel", "--name=oddsmith")
        drain()
    assert threads[1] == threads[0] + 1
    assert log("shard-0").count("work is saved") == 2 and "requeued" not in log("shard-0")
    assert "Nothing was merged" in log("merge")


@pytest.mark.parametrize("name", ["a b'c\"d $(touch x) `touch x` %j\n@PARTS@;é", "back\\slash %j"])
def test_odd_paths_stay_text_and_edits_do_not_reach_queued_jobs(oddsmith, tmp_path, name):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "jumps.csv").write_text("from,to\n2,9\n")
    expected = clean_run(folder, '[model]\nkind = "board"\ncells = 50\njumps = "jumps.csv"\n')
    submit = ("submit", "job.toml", "-o", f"{name}.h5", "--shards", 2, "--", "--hold")
    oddsmith(*submit, cwd=folder)
    assert "0 to send" in oddsmith(*submit, cwd=folder).stderr
    (folder / "jumps.csv").write_text("from,to\n2,8\n")
    (folder / "job.toml").unlink()
    release()
    drain()
    assert contents(folder / f"{name}.h5") == expected
    assert (folder / f"{name}.h5.parts" / "slurm.log").read_text() == ""
    assert os.listdir(tmp_path) == [name] and not list(tmp_path.rglob("x"))


def test_a_refusal_of_sbatch_is_passed_on_and_leaves_nothing(oddsmith, write, tmp_path):
    write("job.toml", SWEEP)
    said = oddsmith(*SUBMIT, "--shards", 2, "--", "--partition=absent", status=1).stderr
    assert "invalid partition" in said and "Nothing is queued" in said
    assert os.listdir(tmp_path) == ["job.toml"] and not queued()
