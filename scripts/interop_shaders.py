"""Compiles the shaders that a bake holds for Godot, Unity and Unreal with glslang. No engine is run: what each engine would
declare is declared here, so this finds faults of syntax and type, and no others.

usage: interop_shaders.py FROSTWORK FOLDER
"""

import ast
import re
import subprocess
import sys
from pathlib import Path

GODOT = """#version 450
vec2 UV, UV2, SCREEN_UV;
vec3 VERTEX, NORMAL, ALBEDO;
vec4 CUSTOM0, COLOR;
float ALPHA, ROUGHNESS;
"""
UNITY = """
#define sampler2D Texture2D
SamplerState filtering;
#define tex2D(map, uv) map.Sample(filtering, uv)
float4x4 unity_ObjectToWorld;
float4 _WorldSpaceLightPos0;
float3 _WorldSpaceCameraPos;
struct Light { float3 direction; float3 color; float shadowAttenuation; };
Light GetMainLight(float4 place) { return (Light)0; }
"""
# Each takes the first type and gives the second.
UNITY_FUNCTIONS = {
    ("float3", "float3"): "TransformObjectToWorld TransformObjectToWorldNormal UnityObjectToWorldNormal SampleSH",
    ("float3", "float4"): "TransformWorldToHClip TransformWorldToShadowCoord UnityObjectToClipPos",
    ("float4", "float3"): "ShadeSH9",
}


def compile_as(path: Path, text: str, *flags: str) -> None:
    path.write_text(text, encoding="utf-8")
    command = ["glslangValidator", "-V", *flags, "-o", f"{path}.spv", str(path)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def check_godot(path: Path) -> None:
    text = re.sub(r"^(shader_type|render_mode) .*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    text = re.sub(r"uniform (sampler2D \w+) :.*", r"uniform \1;", text)
    text = re.sub(r"(?:uniform|varying) ((?!sampler2D)\w+ \w+)(?: :[^=]*)?", r"\1", text)
    main = "void main() { vertex(); fragment(); }" if "void vertex" in text else "void main() { fragment(); }"
    compile_as(path.with_suffix(".frag"), GODOT + text + main, "--auto-map-bindings")


def check_unity(path: Path) -> None:
    text = path.read_text(encoding="utf-8")
    text = text.replace('#include "Frost.hlsl"', path.with_name("Frost.hlsl").read_text(encoding="utf-8"))
    text = re.sub(r"#(include|pragma) .*", "", text)
    declared = UNITY
    for (taken, given), names in UNITY_FUNCTIONS.items():
        declared += "".join(f"{given} {name}({taken} value) {{ return value.x; }}\n" for name in names.split())
    shared = "".join(re.findall("HLSLINCLUDE(.*?)ENDHLSL", text, re.DOTALL))
    programs = re.findall("HLSLPROGRAM(.*?)ENDHLSL", text, re.DOTALL)
    assert programs
    for program in programs:
        for stage, entry in (("vert", "Vertex"), ("frag", "Fragment")):
            compile_as(path.with_suffix(f".{stage}"), declared + shared + program, "-D", "-e", entry)


def check_unreal(folder: Path) -> None:
    script = ast.parse((folder / "import_frost.py").read_text(encoding="utf-8"))
    settings = {ast.unparse(each.targets[0]): each.value for each in script.body if isinstance(each, ast.Assign)}
    inputs = "float4 Reveal, Bump; float3 IceColor; float Growth, Melt;\n"
    main = (
        "float3 main(out float Opacity : SV_Target1, out float Roughness : SV_Target2, out float3 Normal : SV_Target3)"
    )
    body = ast.literal_eval(settings["BODY"])
    text = (folder / "Frost.hlsl").read_text(encoding="utf-8") + inputs + f"{main} : SV_Target0 {{{body}}}"
    compile_as(folder / "node.frag", text, "-D", "-e", "main")


def main(program: str, folder: Path) -> None:
    subprocess.run([program, "bake", "screen", "--segments", "5000", "--size", "512", "-o", folder], check=True)
    for name in ("frost", "frost_screen"):
        check_godot(folder / f"{name}.gdshader")
    for name in ("Frost", "FrostScreen"):
        check_unity(folder / "unity" / f"{name}.shader")
    check_unreal(folder / "unreal")
    print("shaders: those for Godot, Unity and Unreal compile")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
