// Grows and melts a Frostwork bake in Godot 4, on any renderer. Put it in a ShaderMaterial, and make that the mesh's
// Material Overlay, so that the model keeps its own materials.
// Give each map the PNG of its name. Before that, select the PNGs and set in the Import dock: Compress > Mode to Lossless,
// Mipmaps > Generate on, and Detect 3D > Compress To to Disabled. Without the last, Godot compresses them on first use.
shader_type spatial;
render_mode blend_mix, cull_disabled;

uniform float growth : hint_range(0.0, 1.0) = 1.0;
uniform float melt : hint_range(0.0, 1.0) = 0.0;
// The set of UVs that the maps are in, as bake.json has it.
uniform int texcoord : hint_range(0, 2) = BAKED_TEXCOORD;
uniform vec3 ice_color : source_color = vec3(0.93, 0.95, 0.96);
uniform sampler2D ice : filter_linear_mipmap_anisotropic;
uniform sampler2D normal_gl : filter_linear_mipmap_anisotropic;
uniform sampler2D arrival : filter_linear_mipmap_anisotropic;
uniform sampler2D death : filter_linear_mipmap_anisotropic;
uniform sampler2D veil : filter_linear_mipmap_anisotropic;
uniform sampler2D beads : filter_linear_mipmap_anisotropic;

// constants

// How much of the model a coat of clear ice or water hides, so that its gleam shows.
const float CLEAR_COVER = 0.12;

varying vec2 baked_uv;

void vertex() {
	// Godot imports a third set as CUSTOM0.
	baked_uv = texcoord == 0 ? UV : (texcoord == 1 ? UV2 : CUSTOM0.xy);
}

// The way in which a slope in the maps tilts the surface. V runs down the picture.
vec3 tilt(vec2 lean, vec3 normal, vec3 position, vec2 uv) {
	vec3 right = cross(dFdy(position), normal);
	vec3 up = cross(normal, dFdx(position));
	float turning = sign(dot(dFdx(position), right));
	vec3 along_u = (right * dFdx(uv).x + up * dFdy(uv).x) * turning;
	vec3 along_v = (right * dFdx(uv).y + up * dFdy(uv).y) * turning;
	return lean.x * along_u / max(length(along_u), 1e-30) - lean.y * along_v / max(length(along_v), 1e-30);
}

void fragment() {
	vec2 uv = baked_uv;
	vec3 layer = texture(ice, uv).rgb;
	vec3 mist = texture(veil, uv).rgb;
	vec3 bead = texture(beads, uv).rgb;
	vec2 bump = texture(normal_gl, uv).rg * 2.0 - 1.0;
	float born = texture(arrival, uv).r;
	float gone = max(texture(death, uv).r, EARLIEST_DEATH);

	// Crystals turn wet and clear, and then shrink away.
	float grown = smoothstep(0.0, GROWING_IN, growth * (1.0 + GROWING_IN) - born);
	float wet = smoothstep(max(gone - WETTING, 0.0), gone, melt);
	float left = 1.0 - smoothstep(max(gone - SHRINKING, 0.0), gone, melt);
	// Dew comes first, and draws back as frost nears it.
	float dew = smoothstep(0.0, DEW_FORMING, growth - mist.r) * (1.0 - smoothstep(max(mist.b - DEW_MELTING, 0.0), DEW_LIFE * mist.b, melt));
	float haze = dew * mix(mist.g, layer.b, smoothstep(-MOAT_LEAD, 0.0, growth - born));
	// Melt water gathers in beads, which dry.
	float dried = max((melt - mist.b) / (1.0 - mist.b), 0.0);
	float size = sqrt(smoothstep(max(mist.b - GATHERING.x, 0.0), mist.b + GATHERING.y, melt) * clamp(BEAD_LASTING * (1.0 - dried), 0.0, 1.0));

	float mask = layer.r * grown * left;
	float water = smoothstep(0.0, BEAD_EDGE, BEAD_RIM * size - bead.b) * grown * (1.0 - mask * (1.0 - wet));
	float cover = max(mask + haze * (1.0 - mask), water);
	float white = (mask * layer.g * (1.0 - WET_CLEARING * wet) + DEW_WHITENESS * haze * (1.0 - mask)) * (1.0 - water);
	vec2 lean = bump / sqrt(max(1.0 - dot(bump, bump), LEAST_RISE * LEAST_RISE)) * mix(dew, grown * left * (1.0 - WET_FLATTENING * wet), smoothstep(0.0, RELIEF_MASK, layer.r));
	lean = mix(lean, (bead.rg * 2.0 - 1.0) / max(size, SMALLEST_BEAD) * BEAD_STEEPNESS, water);

	// White ice hides the model. Clear ice and water only add their gleam.
	ALPHA = max(white, CLEAR_COVER * cover);
	ALBEDO = ice_color * white / max(ALPHA, 0.001);
	ROUGHNESS = mix(mix(ICE_ROUGHNESS.x, ICE_ROUGHNESS.y, white / max(cover, 0.001)), WATER_ROUGHNESS, water);
	NORMAL = normalize(NORMAL + tilt(lean, NORMAL, VERTEX, uv));
}
