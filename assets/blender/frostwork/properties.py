"""What an object remembers of its frost. The settings are made from the program's own list."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from . import program

# The rest of the look is light and backdrop, which Blender has of its own.
BAKED_LOOK = ("thickness", "whiteness", "haze", "frost_color")
LARGEST_INTEGER = 2**31 - 1
SIZES = (1024, 2048, 4096, 8192)

settings: list[dict[str, Any]] = []
presets: dict[str, dict[str, Any]] = {}
registered: list[type] = []


def name_of(setting: dict[str, Any]) -> str:
    return f"{setting['table']}_{setting['key']}"


def property_for(setting: dict[str, Any]) -> Any:
    shared = {
        "name": setting["label"],
        "description": setting["help"].rstrip("."),
        "default": setting["default"],
        "options": set(),
    }
    match setting["type"]:
        case "number":
            return FloatProperty(min=setting["min"], max=setting["max"], precision=3, **shared)
        case "integer":
            return IntProperty(min=setting["min"], max=min(setting["max"], LARGEST_INTEGER), **shared)
        case "choice":
            return EnumProperty(items=[(name, name.capitalize(), "") for name in setting["choices"]], **shared)
        case "boolean":
            return BoolProperty(**shared)
        case "color":
            shared["default"] = [byte / 255 for byte in bytes.fromhex(setting["default"][1:])]
            return FloatVectorProperty(subtype="COLOR_GAMMA", min=0, max=1, **shared)
    return StringProperty(**shared)


def value_of(frost: bpy.types.PropertyGroup, setting: dict[str, Any]) -> Any:
    """As a project has it."""
    value = getattr(frost, name_of(setting))
    if setting["type"] == "color":
        return "#" + bytes(round(255 * part) for part in value).hex()
    if setting["type"] == "number":
        # Blender holds 0.1 as 0.10000000149.
        return min(max(float(f"{value:.6g}"), setting["min"]), setting["max"])
    return value


def take_preset(frost: bpy.types.PropertyGroup, _context: bpy.types.Context) -> None:
    """A setting that all presets agree on, such as the seed, is no part of a pattern."""
    for key, value in presets[frost.preset].items():
        if any(other[key] != value for other in presets.values()):
            setattr(frost, f"growth_{key}", value)


class Slot(bpy.types.PropertyGroup):
    """A material slot as it was before it was frosted."""

    __annotations__ = {
        "link": StringProperty(),
        "on_object": PointerProperty(type=bpy.types.Material),
        "frosted": PointerProperty(type=bpy.types.Material),
    }


def register() -> None:
    catalogue = program.catalogue()
    settings[:] = [
        setting
        for setting in catalogue["settings"]
        if setting["table"] == "growth" or (setting["table"] == "look" and setting["key"] in BAKED_LOOK)
    ]
    presets.update(catalogue["presets"])
    fields = {name_of(setting): property_for(setting) for setting in settings}
    fields |= {
        "preset": EnumProperty(
            name="Pattern", items=[(name, name.capitalize(), "") for name in presets], update=take_preset, options=set()
        ),
        "size": EnumProperty(
            name="Texture size",
            description="The side of the ice's maps. A close shot needs a large one",
            items=[(str(size), str(size), "") for size in SIZES],
            default="2048",
            options=set(),
        ),
        "mask": StringProperty(name="Mask", description="A vertex group. Frost grows where its weight is high"),
        "invert_mask": BoolProperty(name="Invert", description="Frost grows where the weight is low", options=set()),
        "project": StringProperty(
            name="Project", subtype="FILE_PATH", description="The Frostwork project that directs this frost"
        ),
        # What Remove must undo.
        "slots": CollectionProperty(type=Slot),
        "uv_map": StringProperty(),
        "ice": PointerProperty(type=bpy.types.NodeTree),
        "hoar": PointerProperty(type=bpy.types.Object),
        "has_added_slot": BoolProperty(),
    }
    group = type("FrostworkObject", (bpy.types.PropertyGroup,), {"__annotations__": fields})
    registered[:] = [Slot, group]
    for each in registered:
        bpy.utils.register_class(each)
    bpy.types.Object.frostwork = PointerProperty(type=group)


def unregister() -> None:
    del bpy.types.Object.frostwork
    for each in reversed(registered):
        bpy.utils.unregister_class(each)
