"""The ice as a shader, layered over a material's own surface. It mixes the maps as the bake's frost.js does.

`frostwork add-on` writes constants.py, from the numbers that the program's own ice has.
"""

from pathlib import Path
from typing import NamedTuple

import bpy

from .constants import (
    BEAD_EDGE,
    BEAD_LASTING,
    BEAD_RIM,
    BEAD_STEEPNESS,
    DEW_FORMING,
    DEW_LIFE,
    DEW_MELTING,
    DEW_WHITENESS,
    EARLIEST_DEATH,
    FAINTEST_SURFACE,
    GATHERING,
    GROWING_IN,
    LEAST_RISE,
    MOAT_LEAD,
    RELIEF_MASK,
    SHRINKING,
    SMALLEST_BEAD,
    WET_CLEARING,
    WET_FLATTENING,
    WETTING,
)
from .keys import GLINTS, GROWTH, MELT, TINT
from .nodes import Tree, Value

ICE_IOR = 1.31
# The gleam on ice: its roughness when clear and when white, on water, and the share that it mirrors at a graze.
GLEAM_ROUGHNESS = (0.16, 0.3)
WATER_GLEAM_ROUGHNESS = 0.03
GRAZING_GLEAM = 0.6
# Of the light that white ice on glass scatters, the share that goes on through.
FORWARD_SCATTER = 0.45
# Facets that glint: how many span the maps, the share that glint, how far they lean, and what they reflect.
FACETS = 2400
GLINTING = 0.12
FACET_LEAN = 1.6
FACET_REFLECTANCE = 0.55
# Their roughness, the whiteness from which ice has them all, and what makes a second random number of a first.
FACET_ROUGHNESS = 0.1
FACETED_WHITENESS = 0.2
RESHUFFLE = 97.0
NODE_NAME = "Frost"


class Coat(NamedTuple):
    cover: Value
    white: Value
    water: Value
    normal: Value


def coat_of(tree: Tree, folder: Path, uv_map: str, title: str) -> Coat:
    uv = tree.output("ShaderNodeUVMap", uv_map=uv_map)

    def texture(name: str) -> Value:
        image = bpy.data.images.load(str(folder / f"{name}.png"))
        image.name = f"{title} {name}"
        # Each colour configuration has its own name for this.
        image.colorspace_settings.is_data = True
        image.pack()
        image.filepath_raw = f"//textures/{bpy.path.clean_name(image.name)}.png"
        return tree.output("ShaderNodeTexImage", {"Vector": uv}, image=image, extension="EXTEND")

    def channels(colour: Value) -> list[Value]:
        return list(tree.node("ShaderNodeSeparateXYZ", {0: colour}).outputs)

    def lean_of(colour: Value) -> Value:
        return tree.vector("MULTIPLY_ADD", colour, (2, 2, 0), (-1, -1, 0))

    growth, melt = (
        tree.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name).outputs[2]
        for name in (GROWTH, MELT)
    )
    full_mask, thickness, last_haze = channels(texture("ice"))
    dew_arrival, first_haze, usual_death = channels(texture("veil"))
    bead = texture("beads")
    bump = texture("normal_gl")
    age = tree.minus(tree.product(growth, 1 + GROWING_IN), texture("arrival"))
    death = tree.math("MAXIMUM", texture("death"), EARLIEST_DEATH)

    # Crystals turn wet and clear, and then shrink away.
    grown = tree.smoothstep(0.0, GROWING_IN, age)
    wet = tree.smoothstep(tree.before(death, WETTING), death, melt)
    there = tree.product(grown, tree.minus(1.0, tree.smoothstep(tree.before(death, SHRINKING), death, melt)))
    mask = tree.product(full_mask, there)
    # Dew comes first, and draws back as frost nears it.
    melted = tree.smoothstep(tree.before(usual_death, DEW_MELTING), tree.product(usual_death, DEW_LIFE), melt)
    dew = tree.product(tree.smoothstep(0.0, DEW_FORMING, tree.minus(growth, dew_arrival)), tree.minus(1.0, melted))
    haze = tree.product(
        dew, tree.mix(first_haze, last_haze, tree.smoothstep(-MOAT_LEAD, 0.0, age)), tree.minus(1.0, mask)
    )
    # Melt water gathers in beads, which dry.
    gathered = tree.smoothstep(
        tree.before(usual_death, GATHERING[0]), tree.math("ADD", usual_death, GATHERING[1]), melt
    )
    undried = tree.math(
        "MINIMUM", tree.math("DIVIDE", tree.minus(1.0, melt), tree.mix(1 / BEAD_LASTING, 0.0, usual_death)), 1.0
    )
    size = tree.math("SQRT", tree.product(gathered, undried))
    in_bead = tree.smoothstep(0.0, BEAD_EDGE, tree.minus(tree.product(size, BEAD_RIM), channels(bead)[2]))
    water = tree.product(in_bead, grown, tree.mix(1.0, wet, mask))

    white = tree.math(
        "MULTIPLY_ADD", haze, DEW_WHITENESS, tree.product(mask, thickness, tree.mix(1.0, 1 - WET_CLEARING, wet))
    )
    relief = tree.mix(
        dew, tree.product(there, tree.mix(1.0, 1 - WET_FLATTENING, wet)), tree.smoothstep(0.0, RELIEF_MASK, full_mask)
    )
    rise = tree.math("MAXIMUM", tree.mix(-1.0, 1.0, channels(bump)[2]), LEAST_RISE)
    lean = tree.mix_vectors(
        tree.scaled(lean_of(bump), tree.math("DIVIDE", relief, rise)),
        tree.scaled(lean_of(bead), tree.math("DIVIDE", BEAD_STEEPNESS, tree.math("MAXIMUM", size, SMALLEST_BEAD))),
        water,
    )
    packed = tree.vector(
        "MULTIPLY_ADD", tree.vector("NORMALIZE", tree.vector("ADD", lean, (0, 0, 1))), (0.5,) * 3, (0.5,) * 3
    )
    return Coat(
        cover=tree.math("MAXIMUM", tree.math("ADD", mask, haze), water),
        white=tree.product(white, tree.minus(1.0, water)),
        water=water,
        normal=tree.output("ShaderNodeNormalMap", {"Color": packed}, uv_map=uv_map),
    )


def with_glints(tree: Tree, surface: Value, coat: Coat, uv_map: str, amount: Value) -> Value:
    """A few tiny facets are mirrors, each at its own angle."""
    cell = tree.vector("FLOOR", tree.scaled(tree.output("ShaderNodeUVMap", uv_map=uv_map), FACETS))
    chance, way = tree.node("ShaderNodeTexWhiteNoise", {"Vector": cell}).outputs
    normal = tree.vector(
        "NORMALIZE",
        tree.vector("MULTIPLY_ADD", tree.vector("SUBTRACT", way, (0.5,) * 3), (FACET_LEAN,) * 3, coat.normal),
    )
    mirror = tree.output(
        "ShaderNodeBsdfAnisotropic", {"Color": (1, 1, 1, 1), "Roughness": FACET_ROUGHNESS, "Normal": normal}
    )
    is_facet = tree.math(
        "LESS_THAN", tree.math("FRACT", tree.product(chance, RESHUFFLE)), tree.product(amount, GLINTING)
    )
    return tree.mix_shaders(
        surface, mirror, tree.product(is_facet, tree.smoothstep(0.0, FACETED_WHITENESS, coat.white), FACET_REFLECTANCE)
    )


def group_of(folder: Path, uv_map: str, title: str, colour: list[float]) -> bpy.types.NodeTree:
    group = bpy.data.node_groups.new(title, "ShaderNodeTree")
    group.interface.new_socket("Surface", socket_type="NodeSocketShader")
    for name, default in (("Translucency", 0.0), ("Opacity", 1.0)):
        socket = group.interface.new_socket(name, socket_type="NodeSocketFloat")
        socket.min_value, socket.max_value, socket.default_value = 0, 1, default
    group.interface.new_socket("Surface", in_out="OUTPUT", socket_type="NodeSocketShader")

    tree = Tree(group)
    given = tree.node("NodeGroupInput").outputs
    coat = coat_of(tree, folder, uv_map, title)
    tint, glints = (
        tree.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name) for name in (TINT, GLINTS)
    )
    paint: dict[str | int, Value] = {
        "Color": tree.vector("MULTIPLY", tint.outputs["Vector"], tuple(colour)),
        "Normal": coat.normal,
    }
    scattered = tree.mix_shaders(
        tree.output("ShaderNodeBsdfDiffuse", paint),
        tree.output("ShaderNodeBsdfTranslucent", paint),
        given["Translucency"],
    )
    # No frost hangs in the air around a leaf or a decal.
    solid = tree.smoothstep(0.0, 2 * FAINTEST_SURFACE, given["Opacity"])
    under = tree.mix_shaders(given["Surface"], scattered, tree.product(coat.white, solid))
    roughness = tree.mix(tree.mix(*GLEAM_ROUGHNESS, coat.white), WATER_GLEAM_ROUGHNESS, coat.water)
    gleam = tree.output(
        "ShaderNodeBsdfAnisotropic", {"Color": (1, 1, 1, 1), "Roughness": roughness, "Normal": coat.normal}
    )
    # Schlick's form, since Blender's Fresnel node makes a mirror of the back of a pane.
    facing = tree.node("ShaderNodeLayerWeight", {"Normal": coat.normal}).outputs["Facing"]
    reflectance = tree.mix(2 * ((ICE_IOR - 1) / (ICE_IOR + 1)) ** 2, GRAZING_GLEAM, tree.math("POWER", facing, 5.0))
    gleaming = tree.mix_shaders(under, gleam, tree.product(reflectance, coat.cover, solid))
    tree.node("NodeGroupOutput", {0: with_glints(tree, gleaming, coat, uv_map, tree.product(glints.outputs[2], solid))})
    tree.lay_out()
    return group


def plain_material(name: str) -> bpy.types.Material:
    return with_nodes(bpy.data.materials.new(name))


def with_nodes(material: bpy.types.Material) -> bpy.types.Material:
    """Before Blender 5, a material may be a plain colour."""
    if bpy.app.version < (5, 0) and not material.use_nodes:
        material.use_nodes = True
        for node in material.node_tree.nodes:
            if node.type == "BSDF_PRINCIPLED":
                node.inputs["Base Color"].default_value = material.diffuse_color
    return material


def is_glass(node: bpy.types.Node) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        return bool(node.inputs["Transmission Weight"].default_value > 0.5)
    return node.type in ("BSDF_GLASS", "BSDF_REFRACTION")


def layer_over(material: bpy.types.Material, group: bpy.types.NodeTree) -> None:
    """Puts the ice before each of the material's outputs."""
    nodes = material.node_tree.nodes
    tree = Tree(material.node_tree)
    for output in [node for node in nodes if node.type == "OUTPUT_MATERIAL"] or [tree.node("ShaderNodeOutputMaterial")]:
        layer = tree.node("ShaderNodeGroup", node_tree=group, name=NODE_NAME, label=NODE_NAME, location=output.location)
        output.location.x += 220
        layer.inputs["Translucency"].default_value = FORWARD_SCATTER if any(is_glass(node) for node in nodes) else 0
        for source in [link.from_socket for link in output.inputs["Surface"].links]:
            material.node_tree.links.new(source, layer.inputs["Surface"])
            if source.node.type == "BSDF_PRINCIPLED" and source.node.inputs["Alpha"].is_linked:
                material.node_tree.links.new(source.node.inputs["Alpha"].links[0].from_socket, layer.inputs["Opacity"])
        material.node_tree.links.new(layer.outputs[0], output.inputs["Surface"])


def discard(group: bpy.types.NodeTree) -> None:
    images = [node.image for node in group.nodes if node.type == "TEX_IMAGE" and node.image]
    bpy.data.node_groups.remove(group)
    for image in images:
        if image.users == 0:
            bpy.data.images.remove(image)
