"""A gate that has not looked does not pass."""

import json
from xml.etree import ElementTree

import pytest

from harness import clprobe, faulty, icd, report_of, unsanitized
from made_reports import device, report, result, save

TEST = "/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[{}] repeat 1\n!*/\n"


def write_test(path, value=1, count=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TEST.format(count) + f"kernel void k(global int* out) {{ *out = {value}; }}")


def test_a_driver_that_is_too_slow_fails_the_gate():
    driver, env = faulty("slow-launches")
    run = clprobe(*driver, "--only", "integer.abs", "--skip", "smoke", "--timeout", 4,
                  "--fail-on", "violation", env=env)
    assert run.returncode == 1
    assert "was not tested by integer.abs" in run.stderr and "raise --timeout" in run.stderr


@unsanitized
def test_a_test_that_runs_out_of_memory_fails_the_gate(tmp_path):
    write_test(tmp_path / "large.cl", count=25_000_000)
    driver, env = faulty("victim-takes-all-memory", FAULTY_DRIVER_VICTIM="k")
    run = clprobe("run", tmp_path, *driver, "--fail-on", "violation", env=env)
    assert run.returncode == 1
    assert "was not tested by file.large.k: clprobe ran out of memory" in run.stderr


UNFIT = {
    "interrupted": report(device(result("workitem.local-id")), complete=False),
    "no device could run a kernel": report(device(results=[
        result("smoke.build", "violation"), result("workitem.local-id", "blocked")])),
    "none of the probes": report(device(result("barrier.basic"))),
}


@pytest.mark.parametrize("words", UNFIT)
def test_a_baseline_that_can_tell_nothing_is_refused(tmp_path, words):
    old, new = save(tmp_path, old=UNFIT[words], new=report(device(result("workitem.local-id"))))
    for arguments in [("--icd", icd("pocl"), "--only", "workitem.local-id"), ("compare", new)]:
        run = clprobe(*arguments, "--baseline", old)
        assert (run.returncode, run.stdout) == (2, "")
        assert "old.json" in run.stderr and words in run.stderr


def test_a_prerequisite_in_the_baseline_is_not_enough(tmp_path):
    (old,) = save(tmp_path, old=report(device(result("workgroup.size.1d"))))
    run = clprobe("--icd", icd("pocl"), "--only", "workgroup.shape.odd", "--baseline", old)
    assert run.returncode == 2


@pytest.mark.parametrize("has_paths", [True, False])
@pytest.mark.parametrize("before, after", [
    (["k/add.cl"], ["k/add.cl", "k/half/add.cl"]),
    (["k/add.cl", "k/half/add.cl"], ["k/add.cl"]),
    (["k/add.cl"], ["k/add.cl", "k/Add.cl"]),
])
def test_a_file_is_held_to_its_baseline_when_its_id_changes(tmp_path, before, after, has_paths):
    def run(*arguments):
        return clprobe("run", "k", "--icd", icd("pocl"), "--no-confirm", *arguments, cwd=tmp_path)

    for name in before:
        write_test(tmp_path / name)
    baseline = json.loads(run("--format", "json").stdout)
    for one in baseline["devices"][0]["results"] if not has_paths else []:
        one.pop("file", None), one.pop("file_key", None)
    (old,) = save(tmp_path, old=baseline)
    for name in before:
        (tmp_path / name).unlink()
    for name in after:
        write_test(tmp_path / name)
    assert run("--baseline", old).returncode == 0
    write_test(tmp_path / "k/add.cl", value=2)
    assert run("--baseline", old).returncode == 1


def test_a_file_is_known_by_its_path_though_a_report_has_only_its_name(tmp_path):
    def run(*arguments):
        return clprobe("run", tmp_path / "k", "--icd", icd("oclgrind"), "--no-confirm", *arguments,
                       cwd=tmp_path)

    write_test(tmp_path / "k/add.cl")
    run("-o", "old.json")
    write_test(tmp_path / "k/half/add.cl", value=2)
    run("-o", "new.json")
    changes = clprobe("compare", "old.json", "new.json", cwd=tmp_path).stdout
    assert "file.half-add" in changes and "worse" not in changes.lower()


def test_a_new_file_of_the_same_name_is_not_held_to_the_old_one(tmp_path):
    old, new = save(tmp_path, old=report(device(result("file.add", file="k/add.cl"))),
                    new=report(device(result("file.k-add", file="k/add.cl"),
                                      result("file.half-add", "hazard", file="k/half/add.cl"))))
    assert clprobe("compare", "--baseline", old, new).returncode == 0


@pytest.mark.parametrize("wraps, id", [("pocl", "limits.local-excess"),
                                       ("intel", "extensions.use.device-enqueue")])
def test_what_may_hang_a_gpu_needs_deep_and_an_older_baseline_passes(tmp_path, wraps, id):
    driver, env = faulty("gpu", wraps=wraps)
    old = tmp_path / "old.json"
    for arguments, is_skipped in [(["--deep", "-o", old], False), (["--baseline", old], True)]:
        made = report_of(*driver, "--only", id, *arguments, env=env)
        last = made["devices"][0]["results"][-1]
        assert (last["id"], "only with --deep" in last.get("reason", "")) == (id, is_skipped)


def test_an_older_baseline_with_unclaimed_denormals_passes(tmp_path):
    def with_denormals(fact, *claims):
        return report(device(facts={"denormals": fact},
                             info={"CL_DEVICE_SINGLE_FP_CONFIG": list(claims)}))

    for claim, status in [("CL_FP_FMA", 0), ("CL_FP_DENORM", 1)]:
        old, new = save(tmp_path, old=with_denormals(True, claim), new=with_denormals(False, claim))
        assert clprobe("compare", "--baseline", old, new).returncode == status


GATES = ["--fail-on violation", "--accept none.txt", "--baseline sound.json", "--require fp64"]


def watched(*results, **command):
    return report(device(result("app.blur"), result("file.a"), *results, facts={"fp64": True}),
                  command={"status": 0, **command})


@pytest.fixture
def show(tmp_path):
    """A function from a report and gates to the run of `show`, beside a sound baseline."""
    def run(made, gates):
        save(tmp_path, made=made, sound=watched())
        (tmp_path / "none.txt").write_text("")
        return clprobe("show", "made.json", *gates.split(), cwd=tmp_path)
    return run


UNJUDGED = [result("app.large", "skipped", reason="it is past --max-size"),
            result("app.slow", "blocked", prevented_by="timeout", reason="it is too slow"),
            result("file.a.k.agrees", "skipped", prevented_by="error", reason="it does not build"),
            result("file.a.k.recorded", "blocked", prevented_by="limit", reason="no memory")]


@pytest.mark.parametrize("gate", GATES)
def test_a_kernel_that_was_not_judged_fails_every_gate_unless_it_is_accepted(show, tmp_path, gate):
    assert show(watched(result("file.a.k.agrees", "skipped")), gate).returncode == 0
    run = show(watched(*UNJUDGED), gate)
    assert run.returncode == 1
    for one in UNJUDGED:
        assert f"{one['id']} was not judged on [1] Model 100: {one['reason']}" in run.stderr
    assert show(watched(*UNJUDGED), "--write-accept listed.txt").returncode == 0
    assert "app.large  # not judged" in (tmp_path / "listed.txt").read_text()
    gates = gate.replace("--accept none.txt", "") + " --accept listed.txt"
    assert show(watched(*UNJUDGED), gates).returncode == 0


@pytest.mark.parametrize("gate", [*GATES, "--write-accept new.txt"])
def test_a_program_that_has_failed_fails_every_gate(show, gate):
    for status in (5, 139):
        run = show(watched(status=status), gate)
        assert run.returncode == 1 and f"its exit status was {status}" in run.stderr
    assert show(watched(status=143, ended_by="seconds"), gate).returncode == 0


def test_a_program_that_has_failed_fails_a_comparison_and_junit_too(show, tmp_path):
    run = show(watched(status=5), "--format junit")
    assert run.returncode == 0
    assert [case.get("name") for case in ElementTree.fromstring(run.stdout).iter("testcase")
            if case.find("failure") is not None] == ["run.program"]
    run = clprobe("compare", "--baseline", "sound.json", "made.json", cwd=tmp_path)
    assert run.returncode == 1 and "made.json: the program has failed" in run.stderr


def test_a_run_without_a_launch_fails_every_gate_and_is_no_standard(show, tmp_path):
    run = clprobe("watch", "--icd", icd("pocl"), "--fail-on", "violation", "-o", "idle.json", "--",
                  "true", cwd=tmp_path)
    assert run.returncode == 1 and "launches were not seen" in run.stderr
    idle = json.loads((tmp_path / "idle.json").read_text())
    (tmp_path / "all.txt").write_text("*\n")
    for gate in ["--accept all.txt", "--write-accept new.txt", "--baseline sound.json"]:
        assert show(idle, gate).returncode == 1
    assert not (tmp_path / "new.txt").exists()
    run = show(watched(), "--baseline idle.json")
    assert run.returncode == 2 and "cannot serve as a baseline" in run.stderr


@pytest.mark.parametrize("command", ["run", "watch", "fuzz", "show"])
def test_a_gate_can_be_neither_empty_nor_overridden(command):
    for option, first, second in [("--accept", "a", "b"), ("--write-accept", "a", "b"),
                                  ("--baseline", "a", "b"), ("--fail-on", "hazard", "violation")]:
        twice = [option, first, option, second]
        for words, complaint in [([option, ""], option), (twice, "twice")]:
            run = clprobe(command, *words, "--", "no-such-file")
            assert run.returncode == 2 and complaint in run.stderr
