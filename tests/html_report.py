"""Opens a report of 10,000 findings in headless Chromium, and clicks through it."""

import html
import json
import re
import subprocess
from pathlib import Path

MARKUP = """</script><img src=x onerror="document.title='ran'">"""
Path("many.cu").write_text("".join(f"int e{n} = cudaThreadExit(); // {MARKUP}\n" for n in range(10_000)))
report = subprocess.run(["cuvet", "check", "--format", "html"], capture_output=True, text=True).stdout
CLICKS = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const state = () => [byId("count").textContent, all("article").length, all(".place").length];
const seen = { first: state(), cells: all(".cell").map(one => one.className), code: all("pre")[1].textContent };
const left = name => all(".cell").find(one => one.title.startsWith(name)).getBoundingClientRect().left;
seen.lefts = ["nvcc@11.6+gcc", "nvcc@12.9+gcc", "nvcc@13.0+gcc", "nvcc@13.0+clang"].map(left);
all(".others summary")[0].click();
all(".others button")[0].click();
seen.more = state();
all(".cell")[0].click();
seen.older = state();
all(".cell")[2].click();
byId("search").value = "many.cu:777:";
byId("search").dispatchEvent(new Event("input"));
seen.searched = state();
seen.images = all("img").length;
document.body.replaceChildren(element("output", "", JSON.stringify(seen)));
</script>"""
Path("report.html").write_text(report + CLICKS)
chromium = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
command = [*chromium, "--user-data-dir=profile", "--dump-dom", Path("report.html").resolve().as_uri()]
page = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
seen = json.loads(html.unescape(re.search(r"<output[^>]*>(.*)</output>", page)[1]))
assert seen["first"] == ["10000 findings with 1 cause", 1, 1] and seen["more"][2] == 201, seen
assert seen["cells"] == ["cell unknown ", "cell ok predicted", *2 * ["cell fails predicted"]], seen
assert seen["lefts"][0] < seen["lefts"][1] < seen["lefts"][2] == seen["lefts"][3], seen
assert seen["older"] == ["0 findings with 0 causes on nvcc@11.6+gcc", 0, 0], seen
assert seen["searched"] == ["1 finding with 1 cause on nvcc@13.0+gcc", 1, 1], seen
assert seen["code"].endswith(MARKUP) and seen["images"] == 0 and "<title>cuvet report" in page, seen
