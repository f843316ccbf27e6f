// Grows and melts a Frostwork bake in Unity, with URP or the built-in pipeline. Copy this folder, reveal.png and normal_gl.png
// into Assets. Make a material of Frostwork/Frost, and add it as one more in the renderer's list, over the model's own.
// Unity draws an extra material on the last submesh only, so for a model of several, put it on a copy of the renderer.
// Import both maps as Default, with sRGB off, Alpha Is Transparency off, and no compression. Animate _Growth and _Melt.
Shader "Frostwork/Frost" {
    Properties {
        _Growth ("Growth", Range(0, 1)) = 1
        _Melt ("Melt", Range(0, 1)) = 0
        _IceColor ("Ice colour", Color) = (0.93, 0.95, 0.96, 1)
        [NoScaleOffset] _Reveal ("reveal.png", 2D) = "black" {}
        [NoScaleOffset] _Normals ("normal_gl.png", 2D) = "linearGrey" {}
        [IntRange] _Texcoord ("UV set", Range(0, 2)) = BAKED_TEXCOORD
    }

    HLSLINCLUDE
    #include "Frost.hlsl"

    sampler2D _Reveal;
    sampler2D _Normals;
    float4 _IceColor;
    float _Growth;
    float _Melt;
    float _Texcoord;

    struct Corner {
        float4 position : POSITION;
        float3 normal : NORMAL;
        float2 uv0 : TEXCOORD0;
        float2 uv1 : TEXCOORD1;
        float2 uv2 : TEXCOORD2;
    };

    struct Place {
        float4 clip : SV_POSITION;
        float3 position : TEXCOORD0;
        float3 normal : TEXCOORD1;
        float2 uv : TEXCOORD2;
    };

    float2 BakedUv(Corner corner) {
        return _Texcoord < 0.5 ? corner.uv0 : (_Texcoord < 1.5 ? corner.uv1 : corner.uv2);
    }

    // With its normal in the world. The mesh's own tangents may be of other UVs, so they are worked out here.
    FrostCoat CoatAt(Place place) {
        FrostCoat coat = (FrostCoat)0;
        coat.At(tex2D(_Reveal, place.uv), tex2D(_Normals, place.uv).rg, _Growth, _Melt);
        float3 normal = normalize(place.normal);
        float3 right = cross(ddy(place.position), normal);
        float3 up = cross(normal, ddx(place.position));
        float turning = sign(dot(ddx(place.position), right));
        float3 alongU = (right * ddx(place.uv).x + up * ddy(place.uv).x) * turning;
        float3 alongV = (right * ddx(place.uv).y + up * ddy(place.uv).y) * turning;
        float3 lean = coat.normal.x * alongU / max(length(alongU), 1e-30) + coat.normal.y * alongV / max(length(alongV), 1e-30);
        coat.normal = normalize(lean + coat.normal.z * normal);
        return coat;
    }

    // Lit by the sky and the main light, and multiplied by its opacity.
    float4 Lit(FrostCoat coat, float3 toEye, float3 toLight, float3 light, float3 sky) {
        float facing = saturate(dot(coat.normal, toLight));
        float sharpness = 2.0 / pow(coat.roughness, 4.0);
        float gleam = 0.02 * (sharpness + 8.0) / 8.0 * pow(saturate(dot(coat.normal, normalize(toEye + toLight))), sharpness);
        float3 scattered = _IceColor.rgb * coat.whiteness * (sky + light * facing);
        return float4(scattered + light * facing * gleam, 1.0) * coat.opacity;
    }
    ENDHLSL

    SubShader {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Offset -1, -1

        Pass {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            Place Vertex(Corner corner) {
                Place place;
                place.position = TransformObjectToWorld(corner.position.xyz);
                place.clip = TransformWorldToHClip(place.position);
                place.normal = TransformObjectToWorldNormal(corner.normal);
                place.uv = BakedUv(corner);
                return place;
            }

            float4 Fragment(Place place) : SV_Target {
                FrostCoat coat = CoatAt(place);
                Light light = GetMainLight(TransformWorldToShadowCoord(place.position));
                float3 toEye = normalize(_WorldSpaceCameraPos - place.position);
                return Lit(coat, toEye, light.direction, light.color * light.shadowAttenuation, SampleSH(coat.normal));
            }
            ENDHLSL
        }
    }

    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Offset -1, -1

        Pass {
            Tags { "LightMode" = "ForwardBase" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #include "UnityCG.cginc"

            float4 _LightColor0;

            Place Vertex(Corner corner) {
                Place place;
                place.position = mul(unity_ObjectToWorld, corner.position).xyz;
                place.clip = UnityObjectToClipPos(corner.position.xyz);
                place.normal = UnityObjectToWorldNormal(corner.normal);
                place.uv = BakedUv(corner);
                return place;
            }

            float4 Fragment(Place place) : SV_Target {
                FrostCoat coat = CoatAt(place);
                float3 toEye = normalize(_WorldSpaceCameraPos - place.position);
                return Lit(coat, toEye, _WorldSpaceLightPos0.xyz, _LightColor0.rgb, ShadeSH9(float4(coat.normal, 1.0)));
            }
            ENDHLSL
        }
    }
}
