"""What stands off the surface, as geometry: a point for each crystal, icicle or needle, which finds its place on the
deformed object by its UV."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from . import ice, keys, modifiers, sending
from .nodes import Tree, Value

# The columns of deposits.ply. hoar.ply has those before OFFSET.
PLACE, WAY, NORMAL, UV, BIRTH, DEATH = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 11), 11, 12
OFFSET, WIDTH, RIPE, FORM, COLUMNS = slice(13, 16), 16, 17, 18, 19
NEEDLE, CRYSTAL, ICICLE = 0, 1, 2
# By form: the sides of its shape, and the radii of its foot and its tip as shares of its width.
CONES = {NEEDLE: (4, 0.5, 0.1), CRYSTAL: (4, 0.6, 0.75), ICICLE: (16, 0.38, 0.05)}
# As a share of its length.
NEEDLE_WIDTH = 0.08
# The span of growth in which a needle comes, and of melt in which anything goes.
GROWING = 0.05
MELTING = 0.08


def rows_of(path: Path, columns: int) -> NDArray[Any]:
    """A file that is not there has none."""
    body = path.read_bytes().partition(b"end_header\n")[2] if path.exists() else b""
    return np.frombuffer(body, "<f4").reshape(-1, columns)


def points_in(folder: Path) -> NDArray[Any]:
    needles = np.pad(rows_of(folder / "hoar.ply", OFFSET.start), ((0, 0), (0, COLUMNS - OFFSET.start)))
    needles[:, WIDTH] = NEEDLE_WIDTH * np.linalg.norm(needles[:, WAY], axis=1)
    needles[:, BIRTH] = np.minimum(needles[:, BIRTH], 1 - GROWING)
    needles[:, RIPE] = needles[:, BIRTH] + GROWING
    return np.concatenate([needles, rows_of(folder / "deposits.ply", COLUMNS)])


def add(host: bpy.types.Object, folder: Path, title: str, colour: list[float]) -> bpy.types.Object | None:
    needles = points_in(folder)
    if len(needles) == 0:
        return None
    scale = sending.scale_of(host)
    places = needles[:, PLACE] / scale
    mesh = bpy.data.meshes.new(title)
    mesh.vertices.add(len(needles))
    mesh.vertices.foreach_set("co", places.ravel())
    # A needle on the back of a face turns with the front's normal.
    with modifiers.grown_mesh(host) as grown:
        corners = [tuple(vertex.co) for vertex in grown.vertices]
        surface = BVHTree.FromPolygons(corners, [tuple(face.vertices) for face in grown.polygons])
    normals = needles[:, NORMAL] * scale
    fronts = np.array([surface.find_nearest(place)[1] or (0, 0, 0) for place in places.tolist()])
    normals *= np.where((normals * fronts).sum(axis=1) < 0, -1, 1)[:, None]
    vectors = {
        "way": needles[:, WAY] / scale,
        "offset": needles[:, OFFSET] / scale,
        "rest_normal": normals,
        "anchor": np.pad(needles[:, UV], ((0, 0), (0, 1))),
    }
    for name, values in vectors.items():
        mesh.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values.ravel())
    needles[:, WIDTH] /= scale.mean()
    for name, column in (("birth", BIRTH), ("ripe", RIPE), ("death", DEATH), ("width", WIDTH), ("form", FORM)):
        mesh.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", needles[:, column].copy())
    mesh.materials.append(material_of(title, colour))
    mesh.materials.append(clear_material(f"{title} icicles"))

    hoar = bpy.data.objects.new(title, mesh)
    hoar.parent = host
    hoar.hide_select = True
    for collection in host.users_collection:
        collection.objects.link(hoar)
    hoar.modifiers.new("Needles", "NODES").node_group = group_of(host, title, *mesh.materials)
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


def clear_material(title: str) -> bpy.types.Material:
    material = ice.plain_material(title)
    material.node_tree.nodes.clear()
    tree = Tree(material.node_tree)
    clear: dict[str | int, Value] = {
        "Base Color": (1, 1, 1, 1),
        "Roughness": 0.08,
        "IOR": ice.ICE_IOR,
        "Transmission Weight": 0.9,
    }
    tree.node("ShaderNodeOutputMaterial", {"Surface": tree.output("ShaderNodeBsdfPrincipled", clear)})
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


def group_of(
    host: bpy.types.Object, title: str, white: bpy.types.Material, clear: bpy.types.Material
) -> bpy.types.NodeTree:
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
    axis = tree.vector("CROSS_PRODUCT", rest, normal)
    way, offset = (
        tree.output("ShaderNodeVectorRotate", {"Vector": attribute(name), "Axis": axis, "Angle": angle})
        for name in ("way", "offset")
    )
    on_surface = tree.mix_vectors(tree.output("GeometryNodeInputPosition"), place[0], place["Is Valid"])
    points = tree.output(
        "GeometryNodeSetPosition", {"Geometry": tree.output("NodeGroupInput"), "Position": on_surface, "Offset": offset}
    )

    death = tree.math("MAXIMUM", attribute("death", "FLOAT"), 0.001)
    span: dict[str | int, Value] = {"From Min": attribute("birth", "FLOAT"), "From Max": attribute("ripe", "FLOAT")}
    grown = tree.output("ShaderNodeMapRange", {"Value": driven(tree, host, keys.GROWTH), **span})
    size = tree.product(
        grown, tree.minus(1.0, tree.smoothstep(tree.before(death, MELTING), death, driven(tree, host, keys.MELT)))
    )
    width = tree.product(size, attribute("width", "FLOAT"))
    length = tree.product(size, tree.vector("LENGTH", way))
    scale = tree.output("ShaderNodeCombineXYZ", {"X": width, "Y": width, "Z": length})
    rotation = tree.output("FunctionNodeAlignRotationToVector", {"Vector": way})
    forms = []
    for form, (sides, foot, tip) in CONES.items():
        cone = tree.output(
            "GeometryNodeMeshCone", {"Vertices": sides, "Radius Top": tip, "Radius Bottom": foot, "Depth": 1.0}
        )
        if form == ICICLE:
            cone = tree.output("GeometryNodeSetShadeSmooth", {0: cone})
        is_of_form = tree.math("LESS_THAN", tree.math("ABSOLUTE", tree.minus(attribute("form", "FLOAT"), form)), 0.5)
        material = clear if form == ICICLE else white
        shapes: dict[str | int, Value] = {
            "Points": points,
            "Selection": tree.product(is_of_form, tree.math("GREATER_THAN", size, 0.01)),
            "Instance": tree.output("GeometryNodeSetMaterial", {"Geometry": cone, "Material": material}),
            "Rotation": rotation,
            "Scale": scale,
        }
        forms.append(tree.output("GeometryNodeInstanceOnPoints", shapes))
    joined = tree.node("GeometryNodeJoinGeometry")
    for instances in forms:
        group.links.new(instances, joined.inputs[0])
    tree.node("NodeGroupOutput", {0: tree.output("GeometryNodeRealizeInstances", {0: joined.outputs[0]})})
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
