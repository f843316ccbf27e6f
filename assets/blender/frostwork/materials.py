"""Puts a bake on an object, and takes it off again. The object's own materials are copied, and never changed."""

import json
from pathlib import Path

import bpy
import numpy as np

from . import hoar, ice, keys, modifiers
from .program import Refusal

UV_MAP = "Frostwork"


def apply_ice(host: bpy.types.Object, scene: bpy.types.Scene, folder: Path) -> None:
    uvs = np.fromfile(folder / "uvs.bin", "<f4")
    mesh = host.data
    with modifiers.grown_mesh(host) as grown:
        corners = len(grown.loops)
    if len(uvs) != 2 * corners:
        raise Refusal(f"the frost was grown on another mesh than the one that {host.name} has now; press Grow again")
    colour = json.loads((folder / "bake.json").read_text(encoding="utf-8"))["ice_color"]
    strip_ice(host)
    frost = host.frostwork
    title = f"{host.name[:40]} frost"
    if modifiers.shaping(host):
        modifiers.add_uvs(host, uvs, f"{title} UVs")
        frost.uv_map = modifiers.UV_MAP
    else:
        layer = mesh.uv_layers.new(name=UV_MAP, do_init=False)
        layer.uv.foreach_set("vector", uvs)
        frost.uv_map = layer.name
    keys.add(host, scene)
    frost.ice = ice.group_of(folder, frost.uv_map, title, colour)

    if not host.material_slots:
        mesh.materials.append(None)
        frost.has_added_slot = True
    for slot in host.material_slots:
        own = slot.material
        before = frost.slots.add()
        before.link = slot.link
        # Other objects that share the mesh keep what they have.
        slot.link = "OBJECT"
        before.on_object = slot.material
        before.frosted = ice.with_nodes(own.copy()) if own else ice.plain_material(title)
        before.frosted.name = f"{own.name[:50]} frosted" if own else title
        ice.layer_over(before.frosted, frost.ice)
        slot.material = before.frosted
    frost.hoar = hoar.add(host, folder, f"{host.name[:40]} hoar", colour)
    host.update_tag()


def strip_ice(host: bpy.types.Object) -> None:
    """Leaves the keys. What a duplicate of the object still uses is left too."""
    frost = host.frostwork
    for before in frost.slots:
        frosted = before.frosted
        before.frosted = None
        for slot in host.material_slots:
            if frosted and slot.link == "OBJECT" and slot.material == frosted:
                slot.material = before.on_object
                slot.link = before.link
        if frosted and frosted.users == 0:
            bpy.data.materials.remove(frosted)
    frost.slots.clear()

    mesh = host.data
    sharers = [
        other.frostwork for other in bpy.data.objects if other != host and other.data == mesh and other.frostwork.uv_map
    ]
    if frost.uv_map in mesh.uv_layers and all(other.uv_map != frost.uv_map for other in sharers):
        mesh.uv_layers.remove(mesh.uv_layers[frost.uv_map])
    modifiers.remove_uvs(host)
    frost.uv_map = ""
    if frost.has_added_slot and sharers:
        sharers[0].has_added_slot = True
    elif frost.has_added_slot and list(mesh.materials) == [None]:
        mesh.materials.clear()
    frost.has_added_slot = False

    group = frost.ice
    frost.ice = None
    if group and group.users == 0:
        ice.discard(group)
    needles = frost.hoar
    frost.hoar = None
    if needles and needles.parent == host:
        hoar.discard(needles)


def remove(host: bpy.types.Object) -> None:
    strip_ice(host)
    keys.remove(host)
    host.update_tag()
