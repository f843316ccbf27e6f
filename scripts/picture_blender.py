"""Draws one scene in Frostwork and, through the add-on, in Cycles: the same mesh, frost, sky and camera.

usage: picture_blender.py FROSTWORK FOLDER

FOLDER gets frostwork.png and cycles.png, both through the same view transform.
"""

import math
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from interop_add_on import FOLDER, ROOT, install

SIZE = (720, 900)
GLAZE = (0.012, 0.035, 0.09, 1)


def write_sky(path: Path) -> None:
    """A dim blue room, with a cold window and a warm lamp."""
    rows, columns = np.mgrid[0:1:256j, 0:1:512j]
    light = (0.01 + 0.22 * rows[..., None] ** 4) * (0.55, 0.72, 1.0)
    for across, up, size, colour in ((0.12, 0.66, 0.05, (17, 19, 22)), (0.7, 0.6, 0.025, (40, 26, 14))):
        light += np.exp(-((np.hypot(2 * (columns - across), rows - up) / (2 * size)) ** 4))[..., None] * colour
    # Radiance's format: three bytes that share an exponent, top row first.
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    texels = np.dstack([light * 256 / 2.0**exponent, exponent + 128])[::-1].astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + texels.tobytes())


def main(program: Path) -> None:
    install(program)
    from frostwork import sending

    bpy.ops.wm.read_homefile(use_empty=True)
    write_sky(FOLDER / "sky.hdr")
    bpy.ops.wm.obj_import(filepath=str(ROOT / "assets/vase.obj"))
    vase = bpy.context.object
    vase.data.shade_smooth()
    glaze = bpy.data.materials.new("glaze")
    glaze.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = GLAZE
    glaze.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.12
    vase.data.materials.clear()
    vase.data.materials.append(glaze)
    vase.frostwork.size = "4096"
    vase.frostwork.growth_outside_only = True
    project = sending.directing_project(vase)
    bpy.ops.frostwork.grow()

    settings = [
        f"environment={FOLDER / 'sky.hdr'}",
        "floor=false",
        "zoom=1.05",
        "glow=0",
        "backdrop_blur=0",
        "with_model=true",
    ]
    settings += [f"width={SIZE[0]}", f"height={SIZE[1]}"]
    flags = [word for setting in settings for word in ("--set", setting)]
    subprocess.run([program, "render", project, *flags, "-o", FOLDER / "frostwork.exr"], check=True)
    subprocess.run([program, "grow", project, *flags, "--progress", "0", "-o", FOLDER / "shot.usda"], check=True)
    bpy.ops.wm.usd_import(
        filepath=str(FOLDER / "shot.usda"), import_meshes=False, import_curves=False, set_frame_range=False
    )

    scene = bpy.context.scene
    scene.camera = bpy.data.objects["Camera"]
    scene.world = bpy.data.worlds.new("sky")
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    place, turn, sky = map(nodes.new, ("ShaderNodeTexCoord", "ShaderNodeMapping", "ShaderNodeTexEnvironment"))
    turn.inputs["Rotation"].default_value[2] = -math.pi / 2
    sky.image = bpy.data.images.load(str(FOLDER / "sky.hdr"))
    links.new(place.outputs["Generated"], turn.inputs[0])
    links.new(turn.outputs[0], sky.inputs[0])
    links.new(sky.outputs[0], nodes["Background"].inputs[0])
    scene.frame_set(scene.frame_end)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 48, False
    scene.cycles.filter_width = 1.2
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.filepath = str(FOLDER / "cycles.png")
    scene.view_settings.view_transform = "Filmic"
    scene.view_settings.look = "Medium High Contrast"
    bpy.ops.render.render(write_still=True)
    bpy.data.images.load(str(FOLDER / "frostwork.exr")).save_render(str(FOLDER / "frostwork.png"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
