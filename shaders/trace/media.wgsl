// The solids that a ray is inside, such as a glass, the drink in it and a cube of ice in that.
//
// The one that it entered last is what it travels through. So a drink may overlap its glass's wall, as modellers make them.

#import trace/surface

// Four materials, each plus one, in 16 bits: the last that was entered comes first.
alias Media = vec2u;

fn in_air(media: Media) -> bool {
    return !HAS_VOLUMES || media.x == 0u;
}

fn innermost(media: Media) -> u32 {
    return max(media.x & 0xffffu, 1u) - 1u;
}

fn index_in(media: Media) -> f32 {
    return select(substance_of(innermost(media)).index, 1.0, in_air(media));
}

// The share of the light that is left after a distance, by Beer's law.
fn unabsorbed(media: Media, distance: f32) -> vec3f {
    if !HAS_VOLUMES {
        return vec3f(1.0);
    }
    return select(exp(-material_numbers(innermost(media), ABSORPTION_TEXEL).rgb * distance), vec3f(1.0), in_air(media));
}

struct Crossing {
    media: Media,
    // The far index over the near one.
    ratio: f32,
}

fn crossing_of(media: Media, surface: Surface) -> Crossing {
    let substance = surface.substance;
    if !HAS_VOLUMES {
        return Crossing(media, substance.index);
    }
    let own = (substance.material + 1u) & 0xffffu;
    let all = vec4u(media.x, media.x >> 16u, media.y, media.y >> 16u) & vec4u(0xffffu);
    let is_own = all == vec4u(own);
    // The wall of a hollow may be wound either way.
    let leaves = !surface.host.is_front || is_own.x;
    let is_past = vec4(is_own.x, any(is_own.xy), any(is_own.xyz), any(is_own));
    let next = select(vec4u(own, all.xyz), select(all, vec4u(all.yzw, 0u), is_past), leaves);
    let beyond = select(media, next.xz | (next.yw << vec2u(16u)), substance.is_solid);
    // A ray may leave what it was never seen to enter, as from a camera inside it.
    let near = select(index_in(media), substance.index, substance.is_solid && leaves && !any(is_own));
    return Crossing(beyond, select(substance.index, index_in(beyond), substance.is_solid) / near);
}
