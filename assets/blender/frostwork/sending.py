"""Writes an object and its settings as a Frostwork project."""

import json
import os
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from . import ice, modifiers, properties
from .program import Refusal

MESH = "mesh.obj"
# In metres.
LIKELY_SIZES = (0.01, 30.0)
MOST_UV_MAPS = 8
PICTURES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp", "TARGA": ".tga", "BMP": ".bmp"}


def read(items: Any, name: str, width: int, kind: type = np.float32) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def scale_of(host: bpy.types.Object) -> NDArray[Any]:
    """Frost grows on the mesh as the object stretches it, so that crystals keep their shape."""
    return np.array([max(abs(part), 1e-12) for part in host.matrix_world.to_scale()])


def size_of(host: bpy.types.Object) -> float:
    """The longest side in metres, which an OBJ cannot say. It is 0 if that is unlikely, and is then left to Frostwork."""
    with modifiers.grown_mesh(host) as mesh:
        longest = (np.ptp(read(mesh.vertices, "co", 3), axis=0) * scale_of(host)).max()
    metres = float(f"{longest * bpy.context.scene.unit_settings.scale_length:.4g}")
    return metres if LIKELY_SIZES[0] <= metres <= LIKELY_SIZES[1] else 0.0


def write_bytes(path: Path, content: bytes) -> None:
    """A file that is the same is left alone, so that Frostwork's window does not read it again."""
    if not path.exists() or path.read_bytes() != content:
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(content)
        os.replace(draft, path)


def write_text(path: Path, lines: list[str]) -> None:
    write_bytes(path, ("\n".join(lines) + "\n").encode())


def check(host: bpy.types.Object) -> None:
    mesh = host.data
    if host.library or mesh.library or host.override_library:
        raise Refusal(f"{host.name} is linked from another file; make it local first")
    modifiers.check(host)
    with modifiers.grown_mesh(host) as grown:
        if not grown.polygons:
            raise Refusal(f"{host.name} has no faces; if its modifiers make instances, turn on Realize Instances there")
    if len(mesh.uv_layers) >= MOST_UV_MAPS and host.frostwork.uv_map not in mesh.uv_layers:
        raise Refusal(f"{host.name} has all {MOST_UV_MAPS} UV maps, and frost needs one")
    if host.frostwork.mask and host.frostwork.mask not in host.vertex_groups:
        raise Refusal(f"{host.name} has no vertex group called {host.frostwork.mask}")


def weights_of(host: bpy.types.Object, mesh: bpy.types.Mesh) -> NDArray[Any]:
    group = host.vertex_groups[host.frostwork.mask].index
    weights = [sum(each.weight for each in vertex.groups if each.group == group) for vertex in mesh.vertices]
    return np.clip(weights, 0, 1)


def copy_texture(colour: bpy.types.NodeSocket, path: Path) -> Path | None:
    """The picture that is plugged straight into a socket, if there is one. `path` lacks its extension."""
    image = getattr(colour.links[0].from_node, "image", None) if colour.is_linked else None
    if not image or image.file_format not in PICTURES:
        return None
    source = Path(bpy.path.abspath(image.filepath))
    if not image.packed_file and not source.is_file():
        return None
    path = path.with_suffix(PICTURES[image.file_format])
    write_bytes(path, image.packed_file.data if image.packed_file else source.read_bytes())
    return path


def describe(material: bpy.types.Material | None, texture: Path | None) -> list[str]:
    """As lines of an MTL file: enough of it to direct by."""
    nodes = material.node_tree.nodes if material and material.node_tree else []
    lines = ["illum 7"] if any(ice.is_glass(node) for node in nodes) else []
    for node in nodes:
        if node.type == "BSDF_PRINCIPLED":
            inputs = node.inputs
            colour = inputs["Base Color"].default_value[:3]
            lines.append("Kd " + " ".join(f"{part:.4f}" for part in colour))
            lines += [f"Pr {inputs['Roughness'].default_value:.3f}", f"Pm {inputs['Metallic'].default_value:.3f}"]
            if texture and (copy := copy_texture(inputs["Base Color"], texture)):
                lines.append(f"map_Kd {copy.name}")
            break
    return lines


def write_materials(host: bpy.types.Object, folder: Path, with_textures: bool) -> list[str]:
    """Returns a name for each slot."""
    names: list[str] = []
    # With this first line, colours are read as linear.
    lines = ["# Blender"]
    for number, material in enumerate([slot.material for slot in host.material_slots] or [None]):
        for before in host.frostwork.slots:
            if material and material == before.frosted:
                material = before.on_object if before.link == "OBJECT" else host.data.materials[number]
        name = bpy.path.clean_name(material.name) if material else "plain"
        names.append(f"{name}_{number}" if name in names else name)
        lines += [f"newmtl {names[-1]}", *describe(material, folder / f"texture-{number}" if with_textures else None)]
    write_text(folder / "mesh.mtl", lines)
    return names


def write_mesh(host: bpy.types.Object, folder: Path, with_textures: bool) -> None:
    with modifiers.grown_mesh(host) as mesh:
        write_faces(host, mesh, folder, with_textures)


def write_faces(host: bpy.types.Object, mesh: bpy.types.Mesh, folder: Path, with_textures: bool) -> None:
    """In the object's own coordinates. The faces' corners keep their order."""
    scale = scale_of(host)
    vertices = read(mesh.vertices, "co", 3) * scale
    if host.frostwork.mask:
        vertices = np.column_stack([vertices, weights_of(host, mesh), np.ones((len(vertices), 2))])
    names = write_materials(host, folder, with_textures)
    lines = ["mtllib mesh.mtl"]
    lines += ["v " + " ".join(f"{part:.9g}" for part in vertex) for vertex in vertices.tolist()]
    lines += [
        f"vn {x:.5g} {y:.5g} {z:.5g}"
        for x, y, z in (read(mesh.corner_normals, "vector", 3) * (scale.min() / scale)).tolist()
    ]
    numbers = read(mesh.loops, "vertex_index", 1, np.int32).ravel().tolist()
    own_uvs = [layer for layer in mesh.uv_layers if layer.active_render and layer.name != host.frostwork.uv_map]
    for layer in own_uvs:
        lines += [f"vt {u:.7g} {v:.7g}" for u, v in read(layer.uv, "vector", 2).tolist()]
    corners = [f"{vertex + 1}/{corner if own_uvs else ''}/{corner}" for corner, vertex in enumerate(numbers, 1)]
    faces = np.hstack(
        [read(mesh.polygons, name, 1, np.int32) for name in ("loop_start", "loop_total", "material_index")]
    )
    last_slot = None
    for start, count, slot in faces.tolist():
        if slot != last_slot:
            lines.append(f"usemtl {names[min(slot, len(names) - 1)]}")
            last_slot = slot
        lines.append("f " + " ".join(corners[start : start + count]))
    write_text(folder / MESH, lines)


def write_project(host: bpy.types.Object, path: Path) -> None:
    frost = host.frostwork
    lines = ["format = 3", f'mesh = "{MESH}"', f"preset = {json.dumps(frost.preset)}"]
    for table in ("growth", "look"):
        lines.append(f"[{table}]")
        for setting in properties.settings:
            if setting["table"] == table:
                value = properties.value_of(frost, setting)
                if setting["key"] == "real_size" and value == 0:
                    value = size_of(host)
                lines.append(f"{setting['key']} = {json.dumps(value)}")
    lines.append('surface = "own"')
    upward = host.matrix_world.to_quaternion().to_matrix()[2]
    lines += ["[view]", f'up = "{"y" if upward[1] > abs(upward[2]) else "z"}"']
    if frost.mask:
        lines += ["[[masks]]", 'vertex_color = "r"', f"invert = {json.dumps(frost.invert_mask)}"]
    write_text(path, lines)


def directing_project(host: bpy.types.Object) -> Path:
    """The object's project, with its mesh brought up to date. A new one goes beside the .blend file, if there is one."""
    frost = host.frostwork
    if frost.project:
        path = Path(bpy.path.abspath(frost.project))
        if not path.is_file():
            raise Refusal(f"{path} is missing; put it back, or press × beside it to use the panel's settings")
        write_mesh(host, path.parent, with_textures=True)
        return path
    home = Path(
        bpy.path.abspath("//frostwork") if bpy.data.filepath else bpy.utils.user_resource("DATAFILES", path="frostwork")
    )
    name: str = bpy.path.clean_name(host.name)
    folder = home / name
    number = 1
    while folder.exists():
        number += 1
        folder = home / f"{name}-{number}"
    folder.mkdir(parents=True)
    path = folder / f"{name}.frost"
    write_mesh(host, folder, with_textures=True)
    write_project(host, path)
    frost["project"] = bpy.path.relpath(str(path)) if bpy.data.filepath else str(path)
    return path
