"""Uses a bake's frost.html in headless Chromium with no network, and compares it with the bake's frost.js in three.js.

usage: interop_page.py MAPS THREE SIDE
"""

import io
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

Picture = NDArray[np.float64]

SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
NO_ERRANDS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Growth and melt.
MOMENTS = ((0, 0), (0.5, 0), (1, 0), (1, 0.6), (1, 1))
PATIENCE_MS = 300_000
# The test sets the page's time. A model with a clip is compared at SECONDS, when frost is a quarter grown.
CLOCK = "window.seconds = 0; performance.now = () => 1000 * window.seconds"
SECONDS = 1.5
HELD_FILE = re.compile(r'^<script type="text/plain".*\n', re.MULTILINE)
BAKE = re.compile(r'^<script type="application/json" id="bake">.*\n', re.MULTILINE)

# It follows the first lines of frost.js, and has the camera of frost.html.
THREE_PAGE = """<!doctype html>
<meta charset="utf-8"><link rel="icon" href="data:,">
<body style="margin: 0; overflow: hidden"><p id="status">Loading…</p>
<script type="importmap">{"imports": {"three": "../three/build/three.module.js"}}</script>
<script type="module">
import * as THREE from "three";
import { GLTFLoader } from "../three/examples/jsm/loaders/GLTFLoader.js";
import { addFrost, FROST_MAPS } from "./frost.js";

const bake = JSON.parse(document.getElementById("bake").textContent);
const model = await new GLTFLoader().loadAsync(bake.model);
let controls;
for (const { material, maps: files } of bake.sheets) {
  const maps = {};
  for (const name of FROST_MAPS) maps[name] = await new THREE.TextureLoader().loadAsync(files[name]);
  controls = addFrost(model.scene, maps, { texcoord: bake.texcoord, color: bake.color, material, controls });
}
const mixer = new THREE.AnimationMixer(model.scene);
if (model.animations.length) mixer.clipAction(model.animations[0]).play();
model.scene.traverse((node) => { node.frustumCulled = false; });
model.scene.updateMatrixWorld(true);
const { center, radius } = new THREE.Box3().setFromObject(model.scene, true).getBoundingSphere(new THREE.Sphere());
const camera = new THREE.PerspectiveCamera(30, 1, radius / 50, radius * 50);
camera.position.setFromSphericalCoords(3.8 * radius, THREE.MathUtils.degToRad(90 - 13), THREE.MathUtils.degToRad(24)).add(center);
camera.lookAt(center);
const sun = new THREE.DirectionalLight(0xffffff, 1.6);
sun.position.set(-2, 2, 1);
const scene = new THREE.Scene().add(model.scene, sun, new THREE.HemisphereLight(0xffffff, 0x808080, 3));
scene.background = new THREE.Color(0x0e141c);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.toneMapping = THREE.NeutralToneMapping;
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
window.draw = ([growth, melt, seconds]) => {
  controls.growth.value = growth;
  controls.melt.value = melt;
  mixer.setTime(seconds);
  renderer.render(scene, camera);
};
document.getElementById("status").remove();
</script>
"""


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Gives the server's address, and the list of what it is asked for."""
    asked: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", asked
        finally:
            server.shutdown()


@contextmanager
def opened(browser: Browser, address: str, side: int, within: str = "", script: str = CLOCK) -> Iterator[Page]:
    """An error fails the test. So does a request for anything but the page itself, or what is `within` an address."""
    faults: list[str] = []

    def is_outside(url: str) -> bool:
        return not url.startswith((within or address.partition("#")[0], "data:", "blob:"))

    with browser.new_context(viewport={"width": side, "height": side}, offline=not within) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(script)
        context.route(is_outside, lambda route: route.abort())
        context.on("request", lambda request: faults.append(request.url) if is_outside(request.url) else None)
        page = context.new_page()
        # WebGL's errors come as warnings.
        page.on("console", lambda it: faults.append(it.text) if it.type == "error" or "INVALID_" in it.text else None)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(address)
        page.locator("#status", has_text="Loading…").wait_for(state="detached")
        yield page
    assert not faults, faults


def picture_of(page: Page, path: Path | None = None) -> Picture:
    assert page.locator("#status").count() == 0, page.inner_text("#status")
    page.evaluate("new Promise(requestAnimationFrame)")
    png = page.screenshot(path=path, style="form { visibility: hidden }")
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"), float)


def wait_until(page: Page, seconds: float) -> None:
    page.evaluate("new Promise(requestAnimationFrame)")
    page.evaluate("seconds => { window.seconds = seconds; return new Promise(requestAnimationFrame) }", seconds)


def move_sliders(page: Page, growth: float, melt: float) -> None:
    page.fill("#growth", str(growth))
    page.fill("#melt", str(melt))


def outline(picture: Picture) -> NDArray[np.bool_]:
    """Each row from the model's first pixel to its last, since slate in shadow is as dark as the background."""
    differs = abs(picture - picture[0, 0]) > 1
    from_left, from_right = (np.logical_or.accumulate(differs[:, ::way], axis=1)[:, ::way] for way in (1, -1))
    return np.asarray(from_left & from_right)


def check_growth(name: str, pictures: list[Picture]) -> None:
    bare, *others = pictures
    half, grown, melting, melted = (float(abs(other - bare).mean()) for other in others)
    assert 1 < half < grown and melted < 0.02 * grown < melting < grown, (name, half, grown, melting, melted)
    print(
        f"{name}: ice changes it by {half:.1f} half-way, {grown:.1f} grown, {melting:.1f} melting, {melted:.1f} melted"
    )


def check_camera(page: Page, side: int) -> None:
    first = picture_of(page)
    page.mouse.move(side // 2, side // 4)
    page.mouse.down()
    page.mouse.move(side // 2 + side // 10, side // 4)
    assert abs(picture_of(page) - first).mean() > 1, "a drag does not turn the model"
    page.mouse.move(side // 2, side // 4)
    page.mouse.up()
    # Playwright does not wait for a wheel's event to arrive.
    page.evaluate("() => { window.scrolled = new Promise((done) => addEventListener('wheel', () => done())) }")
    page.mouse.wheel(0, 700)
    page.evaluate("scrolled")
    share = outline(picture_of(page)).sum() / outline(first).sum()
    assert 0.15 < share < 0.35, f"from twice as far, the model covers {share:.2f} as much"


def use_page(browser: Browser, maps: Path, side: int) -> list[Picture]:
    pictures = []
    with opened(browser, (maps / "frost.html").as_uri(), side) as page:
        wait_until(page, SECONDS)
        assert page.input_value("#growth") == "0.25", "frost does not grow by itself"
        for growth, melt in MOMENTS:
            move_sliders(page, growth, melt)
            pictures.append(picture_of(page, maps / f"page-{growth}-{melt}.png"))
        move_sliders(page, 1, 0)
        check_camera(page, side)
        page.click("#play")
        wait_until(page, 2 * SECONDS)
        assert page.input_value("#melt") == "0.25", "Play does not melt grown frost"
    return pictures


def use_three(browser: Browser, server: str, side: int) -> list[Picture]:
    pictures = []
    with opened(browser, f"{server}maps/three.html", side, within=server) as page:
        for moment in MOMENTS:
            page.evaluate("moment => draw(moment)", [*moment, SECONDS])
            pictures.append(picture_of(page))
    return pictures


def check_likeness(ours: list[Picture], theirs: list[Picture]) -> None:
    """The two differ in their light and in what shows through glass, but not in where the model and its frost are."""
    own, other = (np.any([outline(picture) for picture in pictures], axis=0) for pictures in (ours, theirs))
    overlap = (own & other).sum() / (own | other).sum()
    likeness = np.corrcoef((ours[1] - ours[0])[own], (theirs[1] - theirs[0])[own])[0, 1]
    assert overlap > 0.98 and likeness > 0.7, (overlap, likeness)
    print(f"The two outlines overlap by {overlap:.3f}, and the half-grown frosts correlate by {likeness:.2f}")


def check_large_bake(browser: Browser, site: Path, server: str, side: int, grown: Picture) -> None:
    with opened(browser, (site / "maps/large.html").as_uri(), side) as page:
        assert "too large to open from disk" in page.inner_text("#status")
    with opened(browser, f"{server}maps/large.html#growth=1", side, within=server) as page:
        wait_until(page, SECONDS)
        assert abs(picture_of(page) - grown).mean() < 0.01, "served, the page shows another picture"


def check_no_webgl(browser: Browser, maps: Path, side: int) -> None:
    no_webgl = "HTMLCanvasElement.prototype.getContext = () => null"
    with opened(browser, (maps / "frost.html").as_uri(), side, script=no_webgl) as page:
        assert "no WebGL2" in page.inner_text("#status")


def check_policy(browser: Browser, site: Path, server: str, asked: list[str]) -> None:
    """With the network on, a script in the page cannot reach the test's server, as one in a blank page can."""
    reach = "address => fetch(address, { mode: 'no-cors' }).then(() => true, () => false)"
    for name, is_free in (("blank.html", True), ("large.html", False)):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto((site / "maps" / name).as_uri())
            asked.clear()
            assert page.evaluate(reach, server) == is_free == bool(asked), name


def lay_out_site(site: Path, maps: Path, three: Path) -> None:
    """`large.html` is the page as a large bake has it, with no file held."""
    shutil.copytree(maps, site / "maps")
    (site / "three").symlink_to(three)
    large, held = HELD_FILE.subn("", (maps / "frost.html").read_text("utf-8"))
    assert held, "the page holds no files"
    for name, text in (("large", large), ("three", THREE_PAGE + BAKE.findall(large)[0]), ("blank", "<!doctype html>")):
        (site / f"maps/{name}.html").write_text(text, "utf-8")


def check_page(maps: Path, three: Path, side: int = 900) -> None:
    with TemporaryDirectory() as folder, serving(Path(folder)) as (server, asked), sync_playwright() as driver:
        site = Path(folder)
        lay_out_site(site, maps, three)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_GL + NO_ERRANDS)
        ours = use_page(browser, maps, side)
        check_growth("frost.html", ours)
        theirs = use_three(browser, server, side)
        check_growth("frost.js in three.js", theirs)
        check_likeness(ours, theirs)
        check_large_bake(browser, site, server, side, ours[MOMENTS.index((1, 0))])
        check_no_webgl(browser, maps, side)
        check_policy(browser, site, server, asked)


if __name__ == "__main__":
    check_page(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3]))
