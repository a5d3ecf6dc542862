"""How quickly the explorer answers and draws in Chromium, on a large graph beside a small one.

python benchmarks/explorer.py LARGE_GRAPH.json.gz SMALL_GRAPH.json.gz
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from synaptide import Client

QUERIES = ("parse the request headers", "cache a response", "validate a field", "redirect", "database connection")
EXPANSIONS = 12
# Pans on every frame, and gives the time between frames.
PAN = """async () => {
  const cy = document.querySelector('.canvas')._cyreg.cy, gaps = [];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 90; frame++) {
    cy.panBy({x: frame % 30 < 15 ? 4 : -4, y: 0});
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""
# Does something in the page, and gives the time until a frame shows the details that it led to.
TIMED = """async ([query, row]) => {
  const details = document.querySelector('.details'), began = performance.now();
  const shown = new Promise(done => new MutationObserver(
    () => details.querySelector('h2') && done()).observe(details, {childList: true}));
  if (query) {
    document.querySelector('#search').value = query;
    document.querySelector('.search').requestSubmit();
  } else {
    document.querySelectorAll('.result')[row].click();
  }
  await shown;
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def measure(page, url):
    began = time.perf_counter()
    page.goto(url)
    page.wait_for_selector(".result")
    figures = {"Load, to the first drawing, ms": 1000 * (time.perf_counter() - began)}
    figures["Open a node, median ms"] = median(page.evaluate(TIMED, [None, row]) for row in range(EXPANSIONS))
    figures["A frame while panning that, median ms"] = median(page.evaluate(PAN))
    figures["Search, to the drawing and the reasons, median ms"] = median(page.evaluate(TIMED, [q, 0]) for q in QUERIES)
    page.wait_for_timeout(2000)  # Until the spread has been played.
    figures["A frame while panning a search, median ms"] = median(page.evaluate(PAN))
    return figures


def measure_graph(browser, graph):
    with tempfile.TemporaryDirectory() as data:
        program = [sys.executable, "-m", "synaptide"]
        try:
            Client(data=data).sync("graph", json.loads(gzip.decompress(graph.read_bytes())))
            url = subprocess.check_output([*program, "open", "--no-browser", "--data", data], cwd=data, text=True)
            with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                return measure(page, url.strip())
        finally:
            subprocess.run([*program, "stop", "--data", data], capture_output=True, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("large", type=Path)
    parser.add_argument("small", type=Path)
    arguments = parser.parse_args()
    os.environ["SYNAPTIDE_MODEL"] = "none"  # Making vectors would take the cores that the browser needs.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        large, small = (measure_graph(browser, graph) for graph in (arguments.large, arguments.small))
    print("| | Large | Small | Ratio |\n| --- | --- | --- | --- |")
    for name in large:
        print(f"| {name} | {large[name]:.0f} | {small[name]:.0f} | {large[name] / small[name]:.1f} |")


if __name__ == "__main__":
    main()
