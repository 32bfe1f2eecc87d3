"""The HTML page, as a browser sees it."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from harness import clprobe
from made_reports import device, report, result, save

ATTACK = '"><img src=x onerror="document.title=1"></script><script>document.title=1</script>'

# Uses the page as a reader would, and leaves what it saw in the page's title.
VISIT = """<script>
const [search, state, group] = document.querySelector(".filters").children;
const rowsWith = (control, value) => {
  const before = control.value;
  control.value = value;
  control.dispatchEvent(new Event("input", {bubbles: true}));
  const rows = [...document.querySelectorAll(".row")].filter((row) => row.checkVisibility());
  control.value = before;
  return rows.map((row) => row.querySelector("code").textContent);
};
const seen = {
  title: document.title,
  intruders: document.querySelectorAll("img, [src], [onerror], link, a[href^=java]").length,
  colours: new Set([...document.querySelectorAll(".row .cell")].map(
    (cell) => getComputedStyle(cell).backgroundColor)).size,
  marks: [...document.querySelectorAll(".works, .fails")].map((mark) => mark.textContent),
  violations: rowsWith(state, "violation"),
  differing: rowsWith(state, "differing"),
  area: rowsWith(group, "b"),
  found: rowsWith(search, "NEEDLE"),
  all: rowsWith(search, ""),
};
const row = document.querySelectorAll(".row")[1];
seen.closed = row.innerText;
row.querySelector(".cell").click();
seen.opened = row.innerText;
document.title = JSON.stringify(seen);
</script>"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    facts = {"group_sizes_ok": [1, 2, 3, 256], "barrier_group_sizes_ok": [64],
             "barrier_group_sizes_failed": [65, 66]}
    first = device(result("a.bad", "violation", log=ATTACK, spec="javascript:alert(1)"),
                   result("a.known", "hazard", advice="a needle"), result("b.rare", "skipped"),
                   name=ATTACK, facts=facts)
    second = device(result("a.bad"), result("a.known", "hazard"), result("b.rare"))
    paths = save(tmp_path_factory.mktemp("report"), r=report(first, second, label=ATTACK))
    return clprobe("show", *paths, "--format", "html").stdout


@pytest.fixture(scope="module")
def seen(page, tmp_path_factory):
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    folder = tmp_path_factory.mktemp("browser")
    (folder / "page.html").write_text(page + VISIT, encoding="utf-8")
    dom = subprocess.run(
        [chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={folder}/profile",
         "--dump-dom", (folder / "page.html").as_uri()],
        capture_output=True, encoding="utf-8", timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_the_page_refers_to_nothing_but_the_specification(page):
    assert "default-src 'none'" in page
    addresses = set(re.findall(r'(?:href|src)="(.*?)"', page))
    assert addresses == {"#probes", "https://registry.khronos.org/OpenCL/"}
    assert "url(" not in page and "@import" not in page


def test_text_stays_text(seen):
    assert (seen["title"], seen["intruders"]) == ("clprobe report", 0)


def test_each_state_has_a_colour(seen):
    assert seen["colours"] == 4


def test_filters_choose_rows(seen):
    assert seen["all"] == ["smoke.build", "a.bad", "a.known", "b.rare"]
    assert seen["violations"] == ["a.bad"]
    assert seen["differing"] == ["a.bad", "b.rare"]
    assert seen["area"] == ["b.rare"]
    assert seen["found"] == ["a.known"]


def test_a_click_opens_the_details(seen):
    assert ATTACK not in seen["closed"] and ATTACK in seen["opened"]


def test_the_picture_has_the_sizes_that_were_tried(seen):
    assert seen["marks"] == ["1-3: works", "256: works", "64: works", "65-66: fails"]
