"""Installs the add-on in Blender and does an artist's jobs with it.

usage: interop_add_on.py FROSTWORK FOLDER [--quick]

--quick leaves out EEVEE, whose shaders are slow to compile in software, and draws smaller pictures.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(sys.argv[2]).resolve()
AWKWARD_NAME = 'tent "$(x)"\n; é #/..'
IS_QUICK = "--quick" in sys.argv[3:]
SIDE = 120 if IS_QUICK else 240


def install(program: Path) -> None:
    subprocess.run([program, "add-on", "-o", FOLDER / "frostwork.zip"], check=True)
    bpy.ops.preferences.addon_install(filepath=str(FOLDER / "frostwork.zip"), overwrite=True)
    bpy.ops.preferences.addon_enable(module="frostwork")
    choose_program(program)


def choose_program(program: Path) -> None:
    bpy.context.preferences.addons["frostwork"].preferences.program = str(program)


def stage(load: Callable[[], Any], name: str | None = None) -> Any:
    """A new scene with a light, and a camera that looks at the mesh. Returns the mesh, selected."""
    bpy.ops.wm.read_homefile(use_empty=True)
    load()
    host = bpy.data.objects[name] if name else bpy.context.selected_objects[0]
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 1, 48
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, -0.5, 0))
    bpy.context.object.data.energy = 3
    bpy.ops.object.camera_add(rotation=(1.2, 0, 0.5))
    scene.camera = bpy.context.object
    scene.render.resolution_x = scene.render.resolution_y = SIDE
    scene.cycles.samples, scene.cycles.use_denoising, scene.eevee.taa_render_samples = 12, False, 2
    scene.view_settings.view_transform = "Standard"
    bpy.ops.object.select_all(action="DESELECT")
    host.select_set(True)
    bpy.context.view_layer.objects.active = host
    bpy.ops.view3d.camera_to_view_selected()
    host.frostwork.size = "1024"
    host.frostwork.growth_segments = 20_000
    return host


def tent() -> Any:
    return stage(lambda: bpy.ops.wm.obj_import(filepath=str(ROOT / "tests/saved/format-2/meshes/tent.obj")))


def render(name: str, frame: int, engine: str = "CYCLES") -> NDArray[Any]:
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.engine = engine
    scene.render.filepath = str(FOLDER / f"blender-{name}.png")
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.array(image.pixels).reshape(SIDE, SIDE, 4)[..., :3]
    bpy.data.images.remove(image)
    return pixels


def inventory(host: Any) -> Any:
    kinds = ("objects", "meshes", "materials", "node_groups", "actions")
    names: list[Any] = [sorted(getattr(bpy.data, kind).keys()) for kind in kinds]
    names.append(sorted(image.name for image in bpy.data.images if image.type == "IMAGE"))
    slots = [(slot.link, slot.name) for slot in host.material_slots]
    keys = [key for key in host.keys() if key != "frostwork"]
    return names, slots, host.data.uv_layers.keys(), host.modifiers.keys(), keys, bool(host.animation_data)


def evaluated(host: Any) -> Any:
    return host.evaluated_get(bpy.context.evaluated_depsgraph_get())


def needle_points(host: Any) -> NDArray[Any]:
    return np.array([vertex.co for vertex in evaluated(host.frostwork.hoar).data.vertices]).reshape(-1, 3)


def eevee_agrees_with_cycles(bare: NDArray[Any]) -> None:
    eevee = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
    in_eevee = render("eevee", 48, eevee) - render("eevee-bare", 1, eevee)
    likeness = np.corrcoef(in_eevee.ravel(), (render("frame-48", 48) - bare).ravel())[0, 1]
    assert likeness > 0.9, likeness
    print(f"add-on: EEVEE agrees with Cycles by {likeness:.2f}")


def ice_grows_melts_and_comes_off() -> None:
    host = tent()
    host.name = AWKWARD_NAME
    host.material_slots[0].material.name = AWKWARD_NAME
    before = inventory(host)
    bare = render("bare", 1)
    for _ in range(2):
        assert bpy.ops.frostwork.grow() == {"FINISHED"}
    first, half, grown = (float(abs(render(f"frame-{frame}", frame) - bare).mean()) for frame in (1, 24, 48))
    assert first < 0.05 * grown < 0.2 * grown < half < grown and grown > 0.02, (first, half, grown)

    if not IS_QUICK:
        eevee_agrees_with_cycles(bare)

    for frame, melt in ((48, 0.0), (60, 1.0)):
        host["frost_melt"] = melt
        host.keyframe_insert('["frost_melt"]', frame=frame)
    assert abs(render("melted", 60) - bare).mean() < 0.05 * grown

    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "tent.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "tent.blend"))
    assert abs(float(abs(render("reopened", 48) - bare).mean()) - grown) < 0.002
    bpy.ops.frostwork.remove()
    assert inventory(bpy.context.object) == before, (inventory(bpy.context.object), before)
    print(f"add-on: ice changes the picture by {first:.3f}, {half:.3f} and {grown:.3f}")


def hoar_rides_the_armature() -> None:
    from mathutils.bvhtree import BVHTree

    host = stage(lambda: bpy.ops.import_scene.fbx(filepath=str(ROOT / "tests/models/arm.fbx")), "Sleeve")
    host.frostwork.preset = "hoar"
    before = inventory(host)
    bpy.ops.frostwork.grow()
    render("arm", 40)
    posed = BVHTree.FromObject(host, bpy.context.evaluated_depsgraph_get())
    at_rest = BVHTree.FromPolygons(
        [vertex.co for vertex in host.data.vertices], [face.vertices for face in host.data.polygons]
    )
    points = needle_points(host)[::7]
    off_posed, off_rest = (
        max(surface.find_nearest(point)[3] for point in points.tolist()) for surface in (posed, at_rest)
    )
    longest = max(way.vector.length for way in host.frostwork.hoar.data.attributes["way"].data)
    assert len(points) > 1000 and off_posed < 1.05 * longest < off_rest / 2, (off_posed, longest, off_rest)
    bpy.context.scene.frame_set(1)
    assert len(needle_points(host)) == 0
    bpy.ops.frostwork.remove()
    assert inventory(host) == before
    print(f"add-on: on the bent arm no needle is over {off_posed / longest:.2f} of the longest's length from the skin")


def a_vertex_group_is_the_mask() -> None:
    host = stage(lambda: bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40))
    host.scale = (3, -1, 1)
    bpy.context.view_layer.update()
    host.vertex_groups.new(name=AWKWARD_NAME).add(
        [each.index for each in host.data.vertices if each.co.x > 0], 1, "REPLACE"
    )
    host.frostwork.mask = AWKWARD_NAME
    host.frostwork.preset = "hoar"
    before = inventory(host)
    bpy.ops.frostwork.grow()
    bpy.context.scene.frame_set(48)
    across = needle_points(host)[:, 0]
    assert -0.1 < across.min() < 0.1 and across.max() > 0.9, (across.min(), across.max())
    bpy.ops.frostwork.remove()
    assert inventory(host) == before
    print("add-on: frost keeps to the vertex group")


def an_array_does_not_repeat_the_frost() -> None:
    host = stage(lambda: bpy.ops.mesh.primitive_cube_add(size=0.1))
    host.data.materials.append(bpy.data.materials.new("dark"))
    host.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 0, 0, 1)
    host.modifiers.new("Array", "ARRAY").relative_offset_displace = (2, 0, 0)
    host.modifiers.new("Smooth", "SUBSURF").subdivision_type = "SIMPLE"
    host.frostwork.preset = "hoar"
    before, bare = inventory(host), render("array-bare", 48)
    for _ in range(2):
        assert bpy.ops.frostwork.grow() == {"FINISHED"}
    assert [modifier.type for modifier in host.modifiers] == ["ARRAY", "NODES", "SUBSURF"]
    host.frostwork.hoar.hide_render = True
    assert abs(render("array", 48) - bare).mean() > 0.01
    uvs = np.array([corner.vector for corner in evaluated(host).data.uv_layers[host.frostwork.uv_map].uv])
    assert abs(np.subtract(*np.split(uvs, 2))).mean() > 0.1
    on_the_copy = (needle_points(host)[:, 0] > 0.1).mean()
    assert 0.3 < on_the_copy < 0.7, on_the_copy
    bpy.ops.frostwork.remove()
    assert inventory(host) == before, (inventory(host), before)
    print("add-on: each copy of an Array has frost of its own")


def it_grows_under_aces(program: Path) -> None:
    """Blender reads its colour configuration as it starts."""
    aces = {**os.environ, "OCIO": "ocio://studio-config-latest"}
    subprocess.run([sys.executable, __file__, program, FOLDER, "--aces"], env=aces, check=True)


def grow_once(program: Path) -> None:
    install(program)
    names = bpy.types.ColorManagedInputColorspaceSettings.bl_rna.properties["name"].enum_items.keys()
    assert "ACEScg" in names and "Non-Color" not in names, names
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_cube_add()
    host = bpy.context.object
    host.data.materials.append(bpy.data.materials.new("paint"))
    host.frostwork.size, host.frostwork.growth_segments = "1024", 5000
    assert bpy.ops.frostwork.grow() == {"FINISHED"}
    maps = [node.image for node in host.frostwork.ice.nodes if node.type == "TEX_IMAGE"]
    assert maps and all(image.colorspace_settings.is_data for image in maps)
    print("add-on: it grows under ACES, with its maps as data")


def until(is_done: Callable[[], Any]) -> None:
    """Blender's timers need its window."""
    from frostwork import jobs

    deadline = time.monotonic() + 120
    while not is_done():
        assert time.monotonic() < deadline, jobs.messages
        time.sleep(0.05)
        jobs.poll()


def work_goes_on_beside_blender(program: Path) -> None:
    from frostwork import jobs

    host = tent()
    before = inventory(host)
    host.frostwork.size = "8192"
    jobs.start(host, bpy.context.scene)
    bake = jobs.bakes[host.session_uid]
    until(lambda: bake.run.stage == "Baking" and bake.run.fraction > 0)
    bpy.ops.frostwork.cancel()
    assert bake.run.process.poll() is not None and not bake.maps.parent.exists() and inventory(host) == before

    # In the window's place: a program that saves the project with hoar in it.
    stand_in = FOLDER / "stand-in"
    stand_in.write_text(
        '#!/bin/sh\nif [ "$1" = bake ]; then exec "$REAL" "$@"; fi\nsleep 1\n"$REAL" grow "$1" --preset hoar -o "$1"\n'
    )
    stand_in.chmod(0o755)
    os.environ["REAL"] = str(program)
    choose_program(stand_in)
    host.frostwork.size = "1024"
    bpy.ops.frostwork.open()
    until(lambda: host.frostwork.hoar)

    choose_program(FOLDER / "nothing")
    try:
        bpy.ops.frostwork.grow()
        raise AssertionError("it grew without the program")
    except RuntimeError as refusal:
        assert "preferences" in str(refusal) and host.frostwork.hoar
    choose_program(program)
    print("add-on: it shows progress, cancels, and takes back what was saved in Frostwork")


def main(program: Path) -> None:
    install(program)
    ice_grows_melts_and_comes_off()
    hoar_rides_the_armature()
    a_vertex_group_is_the_mask()
    an_array_does_not_repeat_the_frost()
    it_grows_under_aces(program)
    work_goes_on_beside_blender(program)
    bpy.ops.preferences.addon_disable(module="frostwork")
    assert not hasattr(bpy.types.Object, "frostwork")


if __name__ == "__main__":
    (grow_once if "--aces" in sys.argv else main)(Path(sys.argv[1]).resolve())
