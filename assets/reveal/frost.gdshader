// Grows and melts a Frostwork bake in Godot 4. Put it in a ShaderMaterial, and make that the mesh's Material Overlay,
// so that the model keeps its own materials. Give each map the PNG of its name, imported as Lossless.
shader_type spatial;
render_mode blend_premul_alpha, cull_disabled;

uniform float growth : hint_range(0.0, 1.0) = 1.0;
uniform float melt : hint_range(0.0, 1.0) = 0.0;
// Turn this on if `texcoord` in bake.json is 1.
uniform bool second_uvs = false;
uniform vec3 ice_color : source_color = vec3(0.93, 0.95, 0.96);
uniform sampler2D ice : filter_linear_mipmap_anisotropic;
uniform sampler2D normal_gl : filter_linear_mipmap_anisotropic;
uniform sampler2D arrival : filter_linear_mipmap_anisotropic;
uniform sampler2D death : filter_linear_mipmap_anisotropic;
uniform sampler2D veil : filter_linear_mipmap_anisotropic;
uniform sampler2D beads : filter_linear_mipmap_anisotropic;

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
	vec2 uv = second_uvs ? UV2 : UV;
	vec3 layer = texture(ice, uv).rgb;
	vec3 mist = texture(veil, uv).rgb;
	vec3 bead = texture(beads, uv).rgb;
	vec2 bump = texture(normal_gl, uv).rg * 2.0 - 1.0;
	float born = texture(arrival, uv).r;
	float gone = max(texture(death, uv).r, 0.001);

	// Crystals turn wet and clear, and then shrink away.
	float grown = smoothstep(0.0, 0.012, growth * 1.012 - born);
	float wet = smoothstep(max(gone - 0.3, 0.0), gone, melt);
	float left = 1.0 - smoothstep(max(gone - 0.055, 0.0), gone, melt);
	// Dew comes first, and draws back as frost nears it.
	float dew = smoothstep(0.0, 0.22, growth - mist.r) * (1.0 - smoothstep(max(mist.b - 0.45, 0.0), 0.8 * mist.b, melt));
	float haze = dew * mix(mist.g, layer.b, smoothstep(-0.06, 0.0, growth - born));
	// Melt water gathers in beads, which dry.
	float dried = max((melt - mist.b) / (1.0 - mist.b), 0.0);
	float size = sqrt(smoothstep(max(mist.b - 0.16, 0.0), mist.b + 0.03, melt) * clamp(2.0 - 2.0 * dried, 0.0, 1.0));

	float mask = layer.r * grown * left;
	float water = smoothstep(0.0, 0.1, 0.95 * size - bead.b) * grown * (1.0 - mask * (1.0 - wet));
	float cover = max(mask + haze * (1.0 - mask), water);
	float white = (mask * layer.g * (1.0 - 0.85 * wet) + 0.3 * haze * (1.0 - mask)) * (1.0 - water);
	vec2 lean = bump / sqrt(max(1.0 - dot(bump, bump), 0.01)) * mix(dew, grown * left * (1.0 - 0.6 * wet), smoothstep(0.0, 0.2, layer.r));
	lean = mix(lean, (bead.rg * 2.0 - 1.0) / max(size, 0.05) * 1.15, water);

	// White ice hides the model. Clear ice and water only add their gleam.
	ALBEDO = ice_color * white / max(cover, 0.001);
	ROUGHNESS = mix(mix(0.2, 0.55, white / max(cover, 0.001)), 0.05, water);
	NORMAL = normalize(NORMAL + tilt(lean, NORMAL, VERTEX, uv));
	PREMUL_ALPHA_FACTOR = cover;
	ALPHA = white;
}
