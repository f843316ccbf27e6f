"""Opens a bake's frost.html in headless Chromium and moves its sliders. three.js comes from a folder, not the internet.

usage: interop_page.py MAPS THREE SIDE
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Route, sync_playwright

SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# Growth and melt.
MOMENTS = ((0, 0), (0.5, 0), (1, 0), (1, 0.6), (1, 1))
PATIENCE_MS = 300_000


def screenshots(maps: Path, three: Path, side: int) -> list[NDArray[np.float64]]:
    def serve(route: Route) -> None:
        name = route.request.url.partition("/three@")[2].partition("/")[2]
        route.fulfill(path=three / name, headers={"Access-Control-Allow-Origin": "*"})

    faults: list[str] = []
    pictures = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_GL)
        page = browser.new_page(viewport={"width": side, "height": side}, offline=True)
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.route(lambda url: "/three@" in url, serve)
        page.goto((maps / "frost.html").as_uri())
        page.wait_for_function("document.getElementById('status')?.textContent !== 'Loading…'")
        assert page.locator("#status").count() == 0, page.inner_text("#status")
        for growth, melt in MOMENTS:
            page.fill("#growth", str(growth))
            page.fill("#melt", str(melt))
            page.evaluate("new Promise(requestAnimationFrame)")
            path = maps / f"page-{growth}-{melt}.png"
            page.screenshot(path=path, style="form { visibility: hidden }")
            pictures.append(np.asarray(Image.open(path).convert("L"), float))
    assert not faults, faults
    return pictures


def check_page(maps: Path, three: Path, side: int = 900) -> None:
    bare, *others = screenshots(maps, three, side)
    half, grown, melting, melted = (float(abs(other - bare).mean()) for other in others)
    assert 1 < half < grown and melted < 0.02 * grown < melting < grown, (half, grown, melting, melted)
    print(
        f"Chromium: ice changes the page by {half:.1f} half-way, {grown:.1f} grown, {melting:.1f} melting, {melted:.1f} melted"
    )


if __name__ == "__main__":
    check_page(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3]))
