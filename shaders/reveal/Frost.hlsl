// The ice of a Frostwork bake at one moment. Unity's shaders and Unreal's materials call this, and a Custom Function node can.
#ifndef FROSTWORK_COAT
#define FROSTWORK_COAT

// A struct, so that it can stand in the body of Unreal's Custom node.
struct FrostCoat {
    // The share of the model that the ice hides, and how white that is.
    float opacity;
    float whiteness;
    float roughness;
    // In tangent space, with green up.
    float3 normal;

    // `reveal` is a texel of reveal.png, and `bump` one of normal_gl.png, each from 0 to 1.
    void At(float4 reveal, float2 bump, float growth, float melt) {
        // constants
        // How much of the model a coat of clear ice hides, so that its gleam shows.
        const float CLEAR_COVER = 0.12;

        // Crystals turn wet and clear, and then shrink away.
        float gone = max(reveal.a, EARLIEST_DEATH);
        float grown = smoothstep(0.0, GROWING_IN, growth * (1.0 + GROWING_IN) - reveal.b);
        float wet = smoothstep(max(gone - WETTING, 0.0), gone, melt);
        float there = grown * (1.0 - smoothstep(max(gone - SHRINKING, 0.0), gone, melt));
        float cover = reveal.r * there;
        float scattering = reveal.g * (1.0 - WET_CLEARING * wet);

        opacity = cover * max(scattering, CLEAR_COVER);
        whiteness = scattering / max(scattering, CLEAR_COVER);
        roughness = lerp(ICE_ROUGHNESS.x, ICE_ROUGHNESS.y, scattering);
        float2 slope = bump * 2.0 - 1.0;
        float rise = sqrt(max(1.0 - dot(slope, slope), LEAST_RISE * LEAST_RISE));
        normal = normalize(float3(slope * there * (1.0 - WET_FLATTENING * wet), rise));
    }
};

#endif
