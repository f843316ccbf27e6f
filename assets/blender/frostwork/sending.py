"""Writes an object and its settings as a Frostwork project."""

import json
import os
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from . import properties
from .program import Refusal

MESH = "mesh.obj"
MOST_UV_MAPS = 8


def read(items: Any, name: str, width: int, kind: type = np.float32) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def scale_of(host: bpy.types.Object) -> NDArray[Any]:
    """Frost grows on the mesh as the object stretches it, so that crystals keep their shape."""
    return np.maximum(np.abs(host.matrix_world.to_scale()), 1e-12)


def write_text(path: Path, lines: list[str]) -> None:
    text = "\n".join(lines) + "\n"
    if not path.exists() or path.read_text(encoding="utf-8", errors="replace") != text:
        draft = path.with_name(f".{path.name}.draft")
        draft.write_text(text, encoding="utf-8")
        os.replace(draft, path)


def check(host: bpy.types.Object) -> None:
    mesh = host.data
    if host.library or mesh.library or host.override_library:
        raise Refusal(f"{host.name} is linked from another file; make it local first")
    if not mesh.polygons:
        raise Refusal(f"{host.name} has no faces of its own; if modifiers make them, apply those first")
    if len(mesh.uv_layers) >= MOST_UV_MAPS and host.frostwork.uv_map not in mesh.uv_layers:
        raise Refusal(f"{host.name} has all {MOST_UV_MAPS} UV maps, and frost needs one")
    if host.frostwork.mask and host.frostwork.mask not in host.vertex_groups:
        raise Refusal(f"{host.name} has no vertex group called {host.frostwork.mask}")


def weights_of(host: bpy.types.Object) -> NDArray[Any]:
    group = host.vertex_groups[host.frostwork.mask].index
    weights = [sum(each.weight for each in vertex.groups if each.group == group) for vertex in host.data.vertices]
    return np.clip(weights, 0, 1)


def library_of(host: bpy.types.Object) -> tuple[list[str], list[str]]:
    """A name for each slot, and the lines of an MTL file with their plain colours."""
    names: list[str] = []
    lines: list[str] = []
    for number, material in enumerate(list(host.data.materials) or [None]):
        name = bpy.path.clean_name(material.name) if material else "plain"
        names.append(f"{name}_{number}" if name in names else name)
        colour = material.diffuse_color if material else (0.8, 0.8, 0.8)
        for node in material.node_tree.nodes if material and material.node_tree else []:
            if node.type == "BSDF_PRINCIPLED":
                colour = node.inputs["Base Color"].default_value
        lines += [f"newmtl {names[-1]}", f"Kd {colour[0]:.4f} {colour[1]:.4f} {colour[2]:.4f}"]
    return names, lines


def write_mesh(host: bpy.types.Object, folder: Path) -> None:
    """As it is before its modifiers, in its own coordinates. The faces' corners keep their order."""
    mesh = host.data
    scale = scale_of(host)
    vertices = read(mesh.vertices, "co", 3) * scale
    if host.frostwork.mask:
        vertices = np.column_stack([vertices, *[weights_of(host)] * 3])
    names, library = library_of(host)
    lines = ["mtllib mesh.mtl"]
    lines += ["v " + " ".join(f"{part:.9g}" for part in vertex) for vertex in vertices.tolist()]
    lines += [f"vn {x:.5g} {y:.5g} {z:.5g}" for x, y, z in (read(mesh.corner_normals, "vector", 3) * (scale.min() / scale)).tolist()]
    numbers = read(mesh.loops, "vertex_index", 1, np.int32).ravel().tolist()
    corners = [f"{vertex + 1}//{corner + 1}" for corner, vertex in enumerate(numbers)]
    faces = np.hstack([read(mesh.polygons, name, 1, np.int32) for name in ("loop_start", "loop_total", "material_index")])
    last_slot = None
    for start, count, slot in faces.tolist():
        if slot != last_slot:
            lines.append(f"usemtl {names[min(slot, len(names) - 1)]}")
            last_slot = slot
        lines.append("f " + " ".join(corners[start : start + count]))
    write_text(folder / "mesh.mtl", library)
    write_text(folder / MESH, lines)


def write_project(host: bpy.types.Object, path: Path) -> None:
    frost = host.frostwork
    lines = ["format = 2", f'mesh = "{MESH}"', f"preset = {json.dumps(frost.preset)}"]
    for table in ("growth", "look"):
        lines.append(f"[{table}]")
        for setting in properties.settings:
            if setting["table"] == table:
                lines.append(f"{setting['key']} = {json.dumps(properties.value_of(frost, setting))}")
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
        write_mesh(host, path.parent)
        return path
    home = Path(bpy.path.abspath("//frostwork") if bpy.data.filepath else bpy.utils.user_resource("DATAFILES", path="frostwork"))
    name = bpy.path.clean_name(host.name)
    folder = home / name
    number = 1
    while folder.exists():
        number += 1
        folder = home / f"{name}-{number}"
    folder.mkdir(parents=True)
    path = folder / f"{name}.frost"
    write_mesh(host, folder)
    write_project(host, path)
    frost["project"] = bpy.path.relpath(str(path)) if bpy.data.filepath else str(path)
    return path
