"""Small reports, made up for the tests of what reads them."""

import json

from harness import ROOT

DATA = ROOT / "tests" / "data"
# As release 0.1.0 saved it on PoCL 3.1. Every later release must read it, so it never changes.
VERSION_1 = DATA / "report-0.1.0.json"


def result(id, state="ok", **fields):
    """The state is a severity, for a wrong result, or any outcome that has none."""
    if state in ("skipped", "blocked"):
        return {"id": id, "outcome": state, "reason": "no reason", **fields}
    if state == "ok":
        return {"id": id, "outcome": "ok", **fields}
    return {"id": id, "outcome": "odd", "severity": state, "summary": f"{id} went wrong",
            "expected": "1", "observed": "2", "repeatability": "always", "runs": 2, "failures": 2,
            "cause": id, "spec": "https://registry.khronos.org/OpenCL/", "log": "", **fields}


def device(*results, **fields):
    oddities = [{"id": one["id"], "severity": one["severity"], "summary": one["summary"],
                 "advice": one.get("advice", ""), "probes": [one["id"]],
                 **({"impact": one["impact"]} if "impact" in one else {})}
                for one in results if "severity" in one]
    return {"name": "Model 100", "type": "gpu", "platform": "Some Platform",
            "driver_version": "1.0", "opencl_version": "3.0", "info": {}, "facts": {},
            "oddities": oddities, "results": [result("smoke.build"), *results], **fields}


def report(*devices, **fields):
    return {"schema_version": 1, "complete": True, "label": "", "tool": {"version": "0"},
            "host": {}, "drivers": [], "setup": [],
            "devices": [{"number": i + 1, **one} for i, one in enumerate(devices)], **fields}


def save(folder, **reports):
    """Saves each report under its keyword, and returns the paths."""
    paths = [folder / f"{name}.json" for name in reports]
    for path, content in zip(paths, reports.values()):
        path.write_text(json.dumps(content))
    return paths
