"""Frost grows on the mesh that the modifiers make, so that an Array or a Mirror does not repeat it. Its UVs then cannot be on
the object's own mesh, and a modifier of their own puts them on what the others have made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .nodes import Tree
from .program import Refusal

UV_MAP = "Frostwork modified"
# The custom property of a node group that holds the object with its UVs.
STORE = "frostwork_uvs"
# These make new faces. Any after the last of them carry the frost along, as they do any texture.
SHAPING = {
    *("ARRAY", "BEVEL", "BOOLEAN", "DECIMATE", "MASK", "MIRROR", "NODES"),
    *("REMESH", "SCREW", "SKIN", "SOLIDIFY", "VOLUME_TO_MESH", "WIREFRAME"),
}
# These move the mesh as the shot plays, and frost grows on it at rest.
POSING = {"ARMATURE", "CLOTH", "HOOK", "MESH_CACHE", "MESH_DEFORM", "SOFT_BODY", "SURFACE_DEFORM", "WAVE"}


def is_ours(modifier: bpy.types.Modifier) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and STORE in modifier.node_group)


def shaping(host: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The modifiers as far as the last that makes new faces."""
    stack = [modifier for modifier in host.modifiers if not is_ours(modifier)]
    while stack and not (stack[-1].type in SHAPING and (stack[-1].show_viewport or stack[-1].show_render)):
        stack.pop()
    return stack


def check(host: bpy.types.Object) -> None:
    for modifier in shaping(host):
        has_two_levels = getattr(modifier, "levels", 0) != getattr(modifier, "render_levels", 0)
        if modifier.type not in POSING and (has_two_levels or modifier.show_viewport != modifier.show_render):
            raise Refusal(
                f"{host.name}: {modifier.name} gives other faces in a render than in the viewport; set the two alike"
            )


@contextmanager
def grown_mesh(host: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """The mesh that frost grows on."""
    kept = [modifier for modifier in shaping(host) if modifier.type not in POSING]
    if not kept:
        yield host.data
        return
    paused = [modifier for modifier in host.modifiers if modifier.show_viewport and modifier not in kept]
    try:
        for modifier in paused:
            modifier.show_viewport = False
        graph = bpy.context.evaluated_depsgraph_get()
        mesh = bpy.data.meshes.new_from_object(
            host.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
    finally:
        for modifier in paused:
            modifier.show_viewport = True
    try:
        yield mesh
    finally:
        bpy.data.meshes.remove(mesh)


def add_uvs(host: bpy.types.Object, uvs: NDArray[Any], title: str) -> None:
    """There is a pair for each corner of the grown mesh. They are kept as the points of an object that is in no scene."""
    points = bpy.data.meshes.new(title)
    points.vertices.add(len(uvs) // 2)
    points.vertices.foreach_set("co", np.pad(uvs.reshape(-1, 2), ((0, 0), (0, 1))).ravel())
    group = bpy.data.node_groups.new(title, "GeometryNodeTree")
    group[STORE] = bpy.data.objects.new(title, points)
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree = Tree(group)
    store = tree.node("GeometryNodeObjectInfo", {"Object": group[STORE]}, transform_space="ORIGINAL")
    place, corner = tree.output("GeometryNodeInputPosition"), tree.output("GeometryNodeInputIndex")
    uv = tree.output(
        "GeometryNodeSampleIndex",
        {"Geometry": store.outputs["Geometry"], "Value": place, "Index": corner},
        data_type="FLOAT_VECTOR",
    )
    mapped = tree.output(
        "GeometryNodeStoreNamedAttribute",
        {"Geometry": tree.output("NodeGroupInput"), "Name": UV_MAP, "Value": uv},
        data_type="FLOAT2",
        domain="CORNER",
    )
    tree.node("NodeGroupOutput", {0: mapped})
    tree.lay_out()

    after = len(shaping(host))
    modifier = host.modifiers.new("Frost UVs", "NODES")
    modifier.node_group = group
    host.modifiers.move(host.modifiers.find(modifier.name), after)


def remove_uvs(host: bpy.types.Object) -> None:
    for modifier in [modifier for modifier in host.modifiers if is_ours(modifier)]:
        group = modifier.node_group
        host.modifiers.remove(modifier)
        if group.users == 0:
            bpy.data.batch_remove([part for part in (group, group[STORE], group[STORE].data) if part])
