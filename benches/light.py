"""Frostwork's traced light beside Cycles', on the same cores: how long each takes to reach the same error on a bare model.

usage: light.py FROSTWORK MODEL.glb SKY.exr [FOLDER]     FOLDER keeps the pictures. Run it with a Python that has `bpy`.

Neither denoises. Each is measured against a picture of its own with many samples, since their materials differ a little.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Vector

SIDE = 256
SAMPLES = 16
REFERENCE_SAMPLES = 256
TRIES = 2
YAW, PITCH, ZOOM = 20.0, 12.0, 1.5
# Of Frostwork's usual lens: the tangent of half its field of view, and its distance in model radii at a zoom of 1.
SPREAD = 0.25
DISTANCE = 1.07 / SPREAD

# From a number of samples and a file to the seconds that it took.
Draw = Callable[[int, Path], float]


def frostwork(program: str, model: str, sky: str) -> Draw:
    settings = {"environment": sky, "backdrop_blur": 0, "glow": 0, "denoise": "false", "surface": "own"}
    settings |= {"yaw": YAW, "pitch": PITCH, "zoom": ZOOM}
    command = [program, "render", model, "--preset", "fern", "--segments", "100", "--progress", "0"]
    command += ["--size", f"{SIDE}x{SIDE}"]
    for key, value in settings.items():
        command += ["--set", f"{key}={value}"]

    def draw(samples: int, file: Path) -> float:
        start = time.perf_counter()
        subprocess.run([*command, "--samples", str(samples), "-o", file], check=True, capture_output=True)
        return time.perf_counter() - start

    return draw


def add_camera() -> None:
    scene = bpy.context.scene
    meshes = [item for item in scene.objects if item.type == "MESH"]
    points = np.array([item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    distance = DISTANCE * np.linalg.norm(points - centre, axis=1).max() / ZOOM
    turn = Euler((math.radians(90 - PITCH), 0, math.radians(YAW)))
    bpy.ops.object.camera_add(location=Vector(centre) + turn.to_matrix() @ Vector((0, 0, distance)), rotation=turn)
    scene.camera = bpy.context.object
    scene.camera.data.angle = 2 * math.atan(SPREAD)
    scene.camera.data.clip_start = distance / 100


def add_sky(sky: str) -> None:
    bpy.context.scene.world = bpy.data.worlds.new("sky")
    tree = bpy.context.scene.world.node_tree
    place, turn, picture = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexEnvironment"))
    picture.image = bpy.data.images.load(sky)
    # Blender has a panorama's middle along X.
    turn.inputs["Rotation"].default_value = (0, 0, -math.pi / 2)
    tree.links.new(place.outputs["Generated"], turn.inputs["Vector"])
    tree.links.new(turn.outputs[0], picture.inputs[0])
    tree.links.new(picture.outputs[0], tree.nodes["Background"].inputs[0])


def cycles(model: str, sky: str) -> Draw:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    add_camera()
    add_sky(sky)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = SIDE
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.pixel_filter_type = "BOX"

    def draw(samples: int, file: Path) -> float:
        scene.cycles.samples = scene.cycles.seed = samples
        scene.render.filepath = str(file)
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        return time.perf_counter() - start

    return draw


def levels(file: Path) -> np.ndarray:
    """The light x as (x / (1 + x)) ^ (1 / 2.2), of 255."""
    light = np.array(bpy.data.images.load(str(file)).pixels).reshape(SIDE, SIDE, 4)[..., :3].clip(0)
    return np.asarray(255 * (light / (1 + light)) ** (1 / 2.2))


class Renderer:
    """One side of the race."""

    def __init__(self, draw: Draw, folder: Path, name: str) -> None:
        self.draw = draw
        self.file = folder / f"{name}.exr"
        reference = folder / f"{name}-reference.exr"
        short = min(draw(SAMPLES, self.file) for _ in range(TRIES))
        # Loading is left out, by taking the time that more samples add.
        self.seconds_each = (draw(REFERENCE_SAMPLES, reference) - short) / (REFERENCE_SAMPLES - SAMPLES)
        self.reference = levels(reference)

    def error(self, samples: int) -> float:
        """The root mean square."""
        self.draw(samples, self.file)
        return float(np.sqrt(np.mean((levels(self.file) - self.reference) ** 2)))


def main(program: str, model: str, sky: str, keep: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        theirs = Renderer(cycles(model, sky), Path(keep or scratch), "cycles")
        ours = Renderer(frostwork(program, model, sky), Path(keep or scratch), "frostwork")
        error = theirs.error(SAMPLES)
        needed = next(count for count in range(SAMPLES // 2, REFERENCE_SAMPLES, 2) if ours.error(count) <= error)
    seconds = {"frostwork": needed * ours.seconds_each, "cycles": SAMPLES * theirs.seconds_each}
    apart = np.abs(ours.reference - theirs.reference).mean()
    print(json.dumps({**seconds, "samples": needed, "error": error, "apart": apart}))


if __name__ == "__main__":
    main(*sys.argv[1:])
