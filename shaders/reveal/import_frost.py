"""Makes a Frostwork bake into a material in Unreal 5. Choose this file under Tools, Execute Python Script.

It imports the maps into /Game/Frostwork. For a model, set the new material as the mesh's Overlay Material. For the screen,
give it to an Image that fills a widget. Animate its parameters Growth and Melt in a dynamic instance.
"""

import json
import re
from pathlib import Path
from typing import Any

import unreal

HERE = Path(__file__).resolve().parent
BAKE = HERE.parent
IS_SCREEN = (BAKE / "frost_screen.gdshader").exists()
INPUTS = ("Reveal", "Bump", "Growth", "Melt", "IceColor")
# Unreal's green runs down the picture.
BODY = """
FrostCoat coat = (FrostCoat)0;
coat.At(Reveal, Bump.rg, Growth, Melt);
Opacity = coat.opacity;
Roughness = coat.roughness;
Normal = coat.normal * float3(1.0, -1.0, 1.0);
return IceColor.rgb * coat.whiteness;
"""

assets = unreal.AssetToolsHelpers.get_asset_tools()
editing = unreal.MaterialEditingLibrary


def made(kind: Any, **properties: Any) -> Any:
    thing = kind()
    for name, value in properties.items():
        thing.set_editor_property(name, value)
    return thing


def import_map(path: Path, folder: str) -> Any:
    task = made(
        unreal.AssetImportTask, filename=str(path), destination_path=folder, automated=True, replace_existing=True
    )
    assets.import_asset_tasks([task])
    texture = unreal.load_asset(f"{folder}/{path.stem}")
    texture.set_editor_property("srgb", False)
    # This is plain RGBA of 8 bits.
    texture.set_editor_property("compression_settings", unreal.TextureCompressionSettings.TC_VECTOR_DISPLACEMENTMAP)
    return texture


def add_node(material: Any, kind: Any, column: int, row: int, **properties: Any) -> Any:
    node = editing.create_material_expression(material, kind, -400 * column, 260 * row)
    for name, value in properties.items():
        node.set_editor_property(name, value)
    return node


def add_coat(material: Any) -> Any:
    number, three = unreal.CustomMaterialOutputType.CMOT_FLOAT1, unreal.CustomMaterialOutputType.CMOT_FLOAT3
    outputs = {"Opacity": number, "Roughness": number, "Normal": three}
    # A Custom node's text is the body of a function, and may be used more than once.
    lines = (HERE / "Frost.hlsl").read_text(encoding="utf-8").splitlines()
    code = "\n".join(line for line in lines if not line.startswith("#")) + BODY
    return add_node(
        material,
        unreal.MaterialExpressionCustom,
        1,
        0,
        code=code,
        output_type=three,
        inputs=[made(unreal.CustomInput, input_name=name) for name in INPUTS],
        additional_outputs=[
            made(unreal.CustomOutput, output_name=name, output_type=kind) for name, kind in outputs.items()
        ],
    )


def add_inputs(material: Any, coat: Any, maps: Path, folder: str) -> None:
    record = json.loads((maps / "bake.json").read_text(encoding="utf-8"))
    for row, (name, file) in enumerate((("Reveal", "reveal.png"), ("Bump", "normal_gl.png"))):
        texture = add_node(
            material,
            unreal.MaterialExpressionTextureSample,
            2,
            row,
            texture=import_map(maps / file, folder),
            sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR,
            const_coordinate=record["texcoord"],
        )
        editing.connect_material_expressions(texture, "RGBA", coat, name)
    parameters = (
        (unreal.MaterialExpressionScalarParameter, "Growth", 1.0),
        (unreal.MaterialExpressionScalarParameter, "Melt", 0.0),
        (unreal.MaterialExpressionVectorParameter, "IceColor", unreal.LinearColor(*record["ice_color"], 1.0)),
    )
    for row, (kind, name, value) in enumerate(parameters, 2):
        parameter = add_node(material, kind, 2, row, parameter_name=name, default_value=value)
        editing.connect_material_expressions(parameter, "", coat, name)


def make_material(maps: Path) -> None:
    folder = "/Game/Frostwork/" + re.sub(r"[^\w/]", "_", maps.relative_to(BAKE.parent).as_posix())
    _, name = assets.create_unique_asset_name(f"{folder}/M_Frost", "")
    material = assets.create_asset(name, folder, unreal.Material, unreal.MaterialFactoryNew())
    material.set_editor_property("blend_mode", unreal.BlendMode.BLEND_TRANSLUCENT)
    coat = add_coat(material)
    add_inputs(material, coat, maps, folder)
    pin = unreal.MaterialProperty
    if IS_SCREEN:
        material.set_editor_property("material_domain", unreal.MaterialDomain.MD_UI)
        links = {"": pin.MP_EMISSIVE_COLOR, "Opacity": pin.MP_OPACITY}
    else:
        lighting = unreal.TranslucencyLightingMode.TLM_SURFACE_PER_PIXEL_LIGHTING
        material.set_editor_property("translucency_lighting_mode", lighting)
        material.set_editor_property("used_with_skeletal_mesh", True)
        links = {
            "": pin.MP_BASE_COLOR,
            "Opacity": pin.MP_OPACITY,
            "Roughness": pin.MP_ROUGHNESS,
            "Normal": pin.MP_NORMAL,
        }
    for output, target in links.items():
        editing.connect_material_property(coat, output, target)
    editing.recompile_material(material)
    unreal.EditorAssetLibrary.save_directory(folder)
    unreal.log(f"Frostwork made {folder}/{name}")


# A bake for each material has its maps one folder down.
for reveal in [*BAKE.glob("reveal.png"), *BAKE.glob("*/reveal.png")]:
    make_material(reveal.parent)
