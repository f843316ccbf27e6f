#!/usr/bin/env python3
"""Has independent programs read what Frostwork exports. `scripts/interop` installs them and runs this.

usage: interop.py FROSTWORK FOLDER

FOLDER holds the validator's node_modules, and gets the exports and blender.png.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from interop_page import check_page

FROST: list[str] = ["--segments", "40000", "--set", "hoar=0.15", "--set", "icicle_amount=1", "--set", "drop_amount=0.5"]
VALIDATE: str = """require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])))
    .then(report => console.log(JSON.stringify(report)))"""
ROOT: Path = Path(__file__).resolve().parent.parent
TEXTURED: Path = ROOT / "tests/saved/format-2/meshes/tent.obj"
RIGGED: Path = ROOT / "tests/models/arm.fbx"


def run(*command: str | Path, folder: Path | None = None) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=folder).stdout)


def check_usd(path: Path, summary: dict[str, Any], bounds: np.ndarray) -> None:
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(str(path))
    curves = UsdGeom.BasisCurves(stage.GetPrimAtPath("/Frostwork/Frost"))
    counts, points = np.array(curves.GetCurveVertexCountsAttr().Get()), np.array(curves.GetPointsAttr().Get())
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    assert curves.GetTypeAttr().Get() == "linear" and not curves.GetNormalsAttr().HasAuthoredValue()
    assert (len(counts), (counts - 1).sum(), counts.sum()) == (summary["branches"], summary["segments"], len(points))
    assert curves.GetWidthsInterpolation() == "vertex" and len(curves.GetWidthsAttr().Get()) == len(points)
    for name, interpolation, size in [
        ("birth", "vertex", len(points)),
        ("level", "uniform", len(counts)),
        ("branch", "uniform", len(counts)),
    ]:
        primvar = UsdGeom.PrimvarsAPI(curves).GetPrimvar(name)
        assert (primvar.GetInterpolation(), len(primvar.Get())) == (interpolation, size)
    assert np.allclose([points.min(axis=0), points.max(axis=0)], bounds, atol=0.005)
    assert stage.GetPrimAtPath("/Frostwork/Hoar").IsA(UsdGeom.BasisCurves)
    for name in ("Crystals", "Grains", "Icicles", "Drops"):
        solid = UsdGeom.Mesh(stage.GetPrimAtPath(f"/Frostwork/{name}"))
        indices, sizes = solid.GetFaceVertexIndicesAttr().Get(), solid.GetFaceVertexCountsAttr().Get()
        assert UsdGeom.Mesh.ValidateTopology(indices, sizes, len(solid.GetPointsAttr().Get()))[0], name
    print(f"usd-core: {len(counts)} curves, {len(points)} points")


def check_shot(program: str, folder: Path, name: str, *recipe: str | Path) -> None:
    """USD with the model, the camera and anchors."""
    from pxr import Usd, UsdGeom, UsdShade, UsdValidation

    path = folder / f"{name}.usda"
    run(program, "grow", *recipe, *FROST, "--set", "with_model=true", "--set", "anchors=true", "--json", "-o", path)
    stage = Usd.Stage.Open(str(path))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = [fault.GetMessage() for fault in UsdValidation.ValidationContext(validators).Validate(stage)]
    assert not faults, faults
    shapes = [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Gprim)]
    assert any(prim.IsA(UsdGeom.Mesh) for prim in shapes)
    assert all(UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0] for prim in shapes)
    frustum = UsdGeom.Camera(stage.GetPrimAtPath("/Frostwork/Camera")).GetCamera(1).frustum
    points = UsdGeom.BasisCurves(stage.GetPrimAtPath("/Frostwork/Frost")).GetPointsAttr().Get()
    assert np.mean([frustum.Intersects(tuple(point)) for point in list(points)[::50]]) > 0.8
    print(f"usd-core: {len(validators)} validators accept {path.name}")


def check_bakes(program: str, folder: Path, name: str, model: str | Path) -> None:
    for output, flags in ((f"{name}.glb", []), (name, []), (f"{name}-apart", ["--per-material"])):
        run(program, "bake", model, "--segments", "20000", "--size", "1024", *flags, "--json", "-o", folder / output)
    for path in [folder / f"{name}.glb", folder / name / "model.glb", *(folder / f"{name}-apart").rglob("*.glb")]:
        check_glb(path)


def check_glb(path: Path) -> int:
    report = run("node", "-e", VALIDATE, path, folder=Path(sys.argv[2]))
    assert report["issues"]["numErrors"] == report["issues"]["numWarnings"] == 0, report["issues"]
    print(f"gltf-validator: {path.name} has no errors or warnings, {report['info']['totalTriangleCount']} triangles")
    return int(report["info"]["totalTriangleCount"])


def check_mp4(path: Path) -> None:
    (stream,) = run("ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path)["streams"]
    wanted = {
        "codec_name": "h264",
        "pix_fmt": "yuv420p",
        "width": 322,
        "height": 180,
        "nb_read_frames": "12",
        "r_frame_rate": "24/1",
    }
    wanted |= {"color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1"}
    assert {key: stream.get(key) for key in wanted} == wanted, stream
    print("ffprobe: H.264, BT.709, 12 frames at 24 a second")


def check_blender(folder: Path, summary: dict[str, Any]) -> None:
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "frost.glb"))
    ribbons = bpy.data.objects["Frost"].data
    births = [corner.uv.x for corner in ribbons.uv_layers[1].data]
    assert len(ribbons.polygons) == 2 * summary["segments"] and min(births) < 0.01 and max(births) > 0.99
    assert bpy.data.images.load(str(folder / "maps/arrival.exr")).size[:] == (512, 512)

    bpy.ops.import_scene.gltf(filepath=str(folder / "arm.glb"))
    assert bpy.data.armatures and bpy.data.actions and bpy.data.objects["Sleeve"].vertex_groups

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.usd_import(filepath=str(folder / "frost.usda"), import_all_materials=True)
    bpy.ops.wm.obj_import(filepath=str(ROOT / "assets/vase.obj"))
    frost, vase = bpy.data.objects["Frost"], bpy.data.objects["vase"]
    assert len(frost.data.curves) == summary["branches"] and {"birth", "level", "branch", "radius"} <= set(
        frost.data.attributes.keys()
    )

    # The manual's own recipe.
    manual = (ROOT / "docs/export.md").read_text(encoding="utf-8")
    for name in ("Frost", "Hoar"):
        bpy.context.view_layer.objects.active = bpy.data.objects[name]
        exec(manual.split("```python")[1].split("```")[0], {})
    assert frost.data.materials[0].name == "Ice"
    grown = []
    for frame in (1, 120, 240):
        bpy.context.scene.frame_set(frame)
        grown.append(len(frost.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.points))
    assert grown[0] < 10 < grown[1] < grown[2] == len(frost.data.points), grown

    glass = bpy.data.materials.new("glass")
    glass.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.004, 0.012, 0.04, 1)
    vase.data.materials.append(glass)
    vase.data.shade_smooth()
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, -0.5, 0))
    bpy.context.object.data.energy = 4
    bpy.ops.object.camera_add(location=(0, -0.45, 0.125), rotation=(1.5708, 0, 0))
    scene = bpy.context.scene
    scene.camera, scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = (
        bpy.context.object,
        "CYCLES",
        12,
        False,
    )
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 600, 600, str(folder / "blender.png")
    bpy.ops.render.render(write_still=True)
    print(
        f"Blender {bpy.app.version_string}: {summary['branches']} curves; the recipe grows {grown} points; see {folder / 'blender.png'}"
    )


def main(program: str, folder: Path) -> None:
    summary = run(program, "grow", *FROST, "--json", "-o", folder / "frost.usda")
    if len(sys.argv) > 3:
        return check_blender(folder, summary)
    check_usd(folder / "frost.usda", summary, np.array(run(program, "info", "vase", "--json")["bounds"]))
    run(program, "grow", *FROST, "--json", "-o", folder / "frost.glb")
    assert check_glb(folder / "frost.glb") > 2 * summary["segments"]
    run(program, "grow", *FROST, "--set", "anchors=true", "--set", "up=z", "--json", "-o", folder / "anchored.glb")
    check_glb(folder / "anchored.glb")
    check_shot(program, folder, "vase", "vase", "--set", "motion=both", "--set", "aperture=0.05")
    check_shot(program, folder, "tent", TEXTURED)
    check_shot(program, folder, "arm", RIGGED, "--animation", "0", "--time", "1")
    for name, model in (("vase", ROOT / "assets/vase.obj"), ("tent", TEXTURED), ("arm", RIGGED)):
        check_bakes(program, folder, name, model)
    check_page(folder / "tent", folder / "node_modules/three")
    check_page(folder / "vase-apart", folder / "node_modules/three")
    run(program, "place", ROOT / "assets/rooms/bedroom.json", "-o", folder / "room.glb")
    check_glb(folder / "room.glb")
    run(
        program,
        "render",
        *FROST,
        "--json",
        "--size",
        "321x180",
        "--set",
        "duration=0.5",
        "--set",
        "fps=24",
        "-o",
        folder / "clip.mp4",
    )
    check_mp4(folder / "clip.mp4")
    run(program, "bake", "--segments", "1000", "--json", "--size", "512", "-o", folder / "maps")
    # Blender has a USD of its own, which cannot share a process with usd-core.
    subprocess.run([sys.executable, *sys.argv, "blender"], check=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve()) if len(sys.argv) > 2 else sys.exit(__doc__)
