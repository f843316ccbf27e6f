"""Writes arm.fbx, and Blender's own pose of it. Run it with a Python that has `bpy`.

The arm has a skin, a blend shape, a prop on a bone, two materials and an embedded texture.
"""

import os
from pathlib import Path

import bpy

FPS = 10
LAST_FRAME = 20


def add_material(owner: bpy.types.Object, name: str) -> bpy.types.ShaderNodeTree:
    material = bpy.data.materials.new(name)
    owner.data.materials.append(material)
    return material.node_tree


def add_skeleton() -> bpy.types.Object:
    bpy.ops.object.armature_add(location=(0.3, 0.0, 0.0))
    skeleton = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    forearm = skeleton.data.edit_bones.new("Forearm")
    forearm.head, forearm.tail, forearm.parent = (0, 0, 1), (0, 0, 2), skeleton.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    bone = skeleton.pose.bones["Forearm"]
    bone.rotation_mode = "XYZ"
    for frame, angle in ((0, 0.0), (LAST_FRAME, 1.4)):
        bone.rotation_euler = (angle, 0.3 * angle, 0.0)
        bone.keyframe_insert("rotation_euler", frame=frame)
    return skeleton


def add_sleeve(skeleton: bpy.types.Object) -> None:
    corners = [(0.3 + x, y, z) for z in (0.0, 1.0, 2.0) for x, y in ((-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2))]
    faces = []
    for ring in (0, 4):
        for side in range(4):
            a, b = ring + side, ring + (side + 1) % 4
            faces += [(a, b, b + 4), (a, b + 4, a + 4)]
    mesh = bpy.data.meshes.new("Sleeve")
    mesh.from_pydata(corners, [], faces)
    mesh.uv_layers.new()
    sleeve = bpy.data.objects.new("Sleeve", mesh)
    bpy.context.collection.objects.link(sleeve)
    sleeve.modifiers.new("Skin", "ARMATURE").object = skeleton
    for name, weights in (("Bone", (1.0, 0.5, 0.0)), ("Forearm", (0.0, 0.5, 1.0))):
        group = sleeve.vertex_groups.new(name=name)
        for index in range(len(corners)):
            group.add([index], weights[index // 4], "REPLACE")

    sleeve.shape_key_add(name="Basis")
    flare = sleeve.shape_key_add(name="Flare")
    for point in flare.data[:4]:
        point.co.y *= 2.5
    for frame, value in ((0, 0.0), (LAST_FRAME, 1.0)):
        flare.value = value
        flare.keyframe_insert("value", frame=frame)

    tree = add_material(sleeve, "Cloth")
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("weave.png", 2, 2)
    texture.image.pixels = [0.8, 0.1, 0.1, 1.0] * 4
    texture.image.pack()
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])


def add_prop(skeleton: bpy.types.Object) -> None:
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=(0.0, 0.2, 0.0))
    prop = bpy.context.object
    prop.parent, prop.parent_type, prop.parent_bone = skeleton, "BONE", "Forearm"
    add_material(prop, "Brass").nodes["Principled BSDF"].inputs["Metallic"].default_value = 1.0


def main() -> None:
    os.chdir(Path(__file__).resolve().parent)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 0, LAST_FRAME
    skeleton = add_skeleton()
    add_sleeve(skeleton)
    add_prop(skeleton)
    scene.frame_set(0)
    bpy.ops.export_scene.fbx(
        filepath="arm.fbx",
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0.0,
        add_leaf_bones=False,
        path_mode="COPY",
        embed_textures=True,
    )
    # Blender records the texture's whole path. A blank of the same length keeps the file's offsets.
    folder = os.fsencode(Path.cwd())
    Path("arm.fbx").write_bytes(Path("arm.fbx").read_bytes().replace(folder, b"_" * len(folder)))
    scene.frame_set(15)
    bpy.ops.wm.obj_export(filepath="arm-at-1.5-s.obj", export_materials=False, export_uv=False, export_normals=False)


main()
