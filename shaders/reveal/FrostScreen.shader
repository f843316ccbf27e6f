// Freezes the screen in Unity, with any pipeline. Copy this folder, reveal.png and normal_gl.png into Assets. Make a material of
// Frostwork/Screen, and give it to a Raw Image that fills a Canvas, with Raycast Target off. Animate _Growth, and then _Melt.
// Import both maps as Default, with sRGB off, Alpha Is Transparency off, Non-Power of 2 at None, and no compression.
Shader "Frostwork/Screen" {
    Properties {
        _Growth ("Growth", Range(0, 1)) = 0.5
        _Melt ("Melt", Range(0, 1)) = 0
        _IceColor ("Ice colour", Color) = (0.93, 0.95, 0.96, 1)
        [NoScaleOffset] _Reveal ("reveal.png", 2D) = "black" {}
        [NoScaleOffset] _Normals ("normal_gl.png", 2D) = "linearGrey" {}
        [HideInInspector] _MainTex ("A Canvas asks for this", 2D) = "white" {}
    }

    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend SrcAlpha OneMinusSrcAlpha
        Cull Off
        ZWrite Off
        ZTest Always

        Pass {
            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #include "UnityCG.cginc"
            #include "Frost.hlsl"

            // How much brighter the ice is where it leans toward the top left.
            static const float RELIEF = 0.35;

            sampler2D _Reveal;
            sampler2D _Normals;
            float4 _IceColor;
            float _Growth;
            float _Melt;

            struct Place {
                float4 clip : SV_POSITION;
                float2 uv : TEXCOORD0;
            };

            Place Vertex(float4 position : POSITION, float2 uv : TEXCOORD0) {
                Place place;
                place.clip = UnityObjectToClipPos(position.xyz);
                place.uv = uv;
                return place;
            }

            float4 Fragment(Place place) : SV_Target {
                FrostCoat coat = (FrostCoat)0;
                coat.At(tex2D(_Reveal, place.uv), tex2D(_Normals, place.uv).rg, _Growth, _Melt);
                return float4(_IceColor.rgb * (1.0 + RELIEF * (coat.normal.y - coat.normal.x)), coat.opacity);
            }
            ENDHLSL
        }
    }
}
