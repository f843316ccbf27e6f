// What the raster and the tracer both do with a material's maps.

#import lib/ice

// Specular-glossiness as metal-roughness: a bright specular colour can only be a metal's. `factors` are the specular
// colour, and 1 if the material is of that kind; `roughness` is its factor, and `finish` its map.
fn from_specular(given: Host, factors: vec4f, roughness: f32, finish: vec4f) -> Host {
    let specular = factors.rgb * finish.rgb;
    let metallic = ramp(METAL_SPECULARS, largest(specular));
    var host = given;
    host.colour = mix(host.colour, mix(host.colour, specular + host.colour, metallic), factors.w);
    host.metallic = mix(host.metallic, metallic, factors.w);
    host.roughness = mix(host.roughness, 1.0 - (1.0 - roughness) * finish.a, factors.w);
    return host;
}

// A normal as a texel of a normal map tilts it, toward U and up V.
fn bump(normal: vec3f, tangent: vec3f, up_v: vec3f, stored_texel: vec3f, scale: f32) -> vec3f {
    let texel = stored_texel * 2.0 - 1.0;
    // An OBJ's bump map may be a grey picture of heights, which is left out.
    let is_normals = f32(abs(texel.x - texel.y) + abs(texel.y - texel.z) > GREY_BUMP);
    return normalize((tangent * texel.x + up_v * texel.y) * (scale * is_normals) + normal * max(texel.z, LEAST_BUMP_RISE));
}
