"""Hoar as geometry: a point for each needle, which finds its place on the deformed object by its UV."""

from pathlib import Path

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from . import ice, keys, sending
from .nodes import Tree, Value

# The columns of hoar.ply.
PLACE, WAY, NORMAL, UV, BIRTH, DEATH, COLUMNS = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 11), 11, 12, 13
# As shares of its length.
RADIUS = 0.04
TIP_RADIUS = 0.008
# The spans of growth and of melt in which a needle comes and goes.
GROWING = 0.05
MELTING = 0.08


def add(host: bpy.types.Object, folder: Path, title: str, colour: list[float]) -> bpy.types.Object | None:
    needles = np.frombuffer((folder / "hoar.ply").read_bytes().partition(b"end_header\n")[2], "<f4").reshape(
        -1, COLUMNS
    )
    if len(needles) == 0:
        return None
    scale = sending.scale_of(host)
    places = needles[:, PLACE] / scale
    mesh = bpy.data.meshes.new(title)
    mesh.vertices.add(len(needles))
    mesh.vertices.foreach_set("co", places.ravel())
    # A needle on the back of a face turns with the front's normal.
    surface = BVHTree.FromPolygons(
        [vertex.co for vertex in host.data.vertices], [face.vertices for face in host.data.polygons]
    )
    normals = needles[:, NORMAL] * scale
    fronts = np.array([surface.find_nearest(place)[1] or (0, 0, 0) for place in places.tolist()])
    normals *= np.where((normals * fronts).sum(axis=1) < 0, -1, 1)[:, None]
    vectors = {
        "way": needles[:, WAY] / scale,
        "rest_normal": normals,
        "anchor": np.pad(needles[:, UV], ((0, 0), (0, 1))),
    }
    for name, values in vectors.items():
        mesh.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values.ravel())
    for name, column in (("birth", BIRTH), ("death", DEATH)):
        mesh.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", needles[:, column].copy())
    mesh.materials.append(material_of(title, colour))

    hoar = bpy.data.objects.new(title, mesh)
    hoar.parent = host
    hoar.hide_select = True
    for collection in host.users_collection:
        collection.objects.link(hoar)
    hoar.modifiers.new("Needles", "NODES").node_group = group_of(host, title, mesh.materials[0])
    return hoar


def material_of(title: str, colour: list[float]) -> bpy.types.Material:
    material = ice.plain_material(title)
    material.node_tree.nodes.clear()
    tree = Tree(material.node_tree)
    white = tree.output("ShaderNodeBsdfPrincipled", {"Base Color": (*colour, 1), "Roughness": 0.2, "IOR": ice.ICE_IOR})
    # A needle is thin and partly clear, so it lights its neighbours more than it shades them.
    lit = tree.mix_shaders(
        white, tree.output("ShaderNodeBsdfTranslucent", {"Color": (*colour, 1)}), ice.FORWARD_SCATTER
    )
    clear = tree.product(tree.node("ShaderNodeLightPath").outputs["Is Shadow Ray"], 0.7)
    tree.node(
        "ShaderNodeOutputMaterial", {"Surface": tree.mix_shaders(lit, tree.output("ShaderNodeBsdfTransparent"), clear)}
    )
    tree.lay_out()
    return material


def driven(tree: Tree, host: bpy.types.Object, name: str) -> Value:
    value = tree.output("ShaderNodeValue", label=name)
    driver = value.driver_add("default_value").driver
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id = host
    target.data_path = keys.path_of(name)
    return value


def group_of(host: bpy.types.Object, title: str, material: bpy.types.Material) -> bpy.types.NodeTree:
    group = bpy.data.node_groups.new(title, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree = Tree(group)

    def attribute(name: str, kind: str = "FLOAT_VECTOR") -> Value:
        return tree.output("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    surface = tree.node("GeometryNodeObjectInfo", {"Object": host}, transform_space="ORIGINAL").outputs["Geometry"]

    def sampled(kind: str) -> bpy.types.Node:
        # The names of the two UV inputs differ between Blender's versions.
        inputs: dict[str | int, Value] = {
            0: surface,
            1: tree.output(kind),
            2: attribute(host.frostwork.uv_map),
            3: attribute("anchor"),
        }
        return tree.node("GeometryNodeSampleUVSurface", inputs, data_type="FLOAT_VECTOR")

    # Where a modifier has repeated the UVs, a needle stays as it is at rest.
    place = sampled("GeometryNodeInputPosition").outputs
    rest = tree.vector("NORMALIZE", attribute("rest_normal"))
    normal = tree.vector(
        "NORMALIZE", tree.mix_vectors(rest, sampled("GeometryNodeInputNormal").outputs[0], place["Is Valid"])
    )
    angle = tree.math("ARCCOSINE", tree.math("MINIMUM", tree.vector("DOT_PRODUCT", rest, normal), 1.0))
    way = tree.output(
        "ShaderNodeVectorRotate",
        {"Vector": attribute("way"), "Axis": tree.vector("CROSS_PRODUCT", rest, normal), "Angle": angle},
    )
    points = tree.output(
        "GeometryNodeSetPosition",
        {"Geometry": tree.output("NodeGroupInput"), "Selection": place["Is Valid"], "Position": place[0]},
    )

    birth = tree.math("MINIMUM", attribute("birth", "FLOAT"), 1 - GROWING)
    death = tree.math("MAXIMUM", attribute("death", "FLOAT"), 0.001)
    grown = tree.smoothstep(0.0, GROWING, tree.minus(driven(tree, host, keys.GROWTH), birth))
    size = tree.product(
        grown, tree.minus(1.0, tree.smoothstep(tree.before(death, MELTING), death, driven(tree, host, keys.MELT)))
    )
    cone = tree.output(
        "GeometryNodeMeshCone", {"Vertices": 4, "Radius Top": TIP_RADIUS, "Radius Bottom": RADIUS, "Depth": 1.0}
    )
    needles: dict[str | int, Value] = {
        "Points": points,
        "Selection": tree.math("GREATER_THAN", size, 0.01),
        "Instance": tree.output("GeometryNodeSetMaterial", {"Geometry": cone, "Material": material}),
        "Rotation": tree.output("FunctionNodeAlignRotationToVector", {"Vector": way}),
        "Scale": tree.product(size, tree.vector("LENGTH", way)),
    }
    tree.node(
        "NodeGroupOutput",
        {0: tree.output("GeometryNodeRealizeInstances", {0: tree.output("GeometryNodeInstanceOnPoints", needles)})},
    )
    tree.lay_out()
    return group


def discard(hoar: bpy.types.Object) -> None:
    mesh = hoar.data
    groups = [modifier.node_group for modifier in hoar.modifiers if modifier.type == "NODES"]
    materials = list(mesh.materials)
    bpy.data.objects.remove(hoar)
    for part in (*groups, mesh, *materials):
        if part and part.users == 0:
            bpy.data.batch_remove([part])
