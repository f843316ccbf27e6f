// Freezes the screen in Godot 4, on any renderer. Put it in a ShaderMaterial on a ColorRect that fills a CanvasLayer,
// and set that to ignore the mouse. Animate `growth`, and then `melt`.
// Give each map the PNG of its name. In the Import dock, keep them Lossless, and turn Process > Fix Alpha Border off.
shader_type canvas_item;

uniform float growth : hint_range(0.0, 1.0) = 0.5;
uniform float melt : hint_range(0.0, 1.0) = 0.0;
uniform vec3 ice_color : source_color = vec3(0.93, 0.95, 0.96);
// How far the ice bends the picture, as a share of the screen; and how many times it halves its sharpness.
uniform float refraction : hint_range(0.0, 0.1) = 0.02;
uniform float blur : hint_range(0.0, 6.0) = 3.0;
uniform sampler2D reveal : filter_linear;
uniform sampler2D normal_gl : filter_linear;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

// constants

// How much brighter the ice is where it leans toward the top left.
const float RELIEF = 0.35;

void fragment() {
	vec4 ice = texture(reveal, UV);
	float gone = max(ice.a, EARLIEST_DEATH);
	float grown = smoothstep(0.0, GROWING_IN, growth * (1.0 + GROWING_IN) - ice.b);
	float wet = smoothstep(max(gone - WETTING, 0.0), gone, melt);
	float cover = ice.r * grown * (1.0 - smoothstep(max(gone - SHRINKING, 0.0), gone, melt));
	vec2 lean = (texture(normal_gl, UV).rg * 2.0 - 1.0) * cover * (1.0 - WET_FLATTENING * wet);

	vec3 behind = textureLod(screen, SCREEN_UV + lean * vec2(refraction, -refraction), blur * cover).rgb;
	vec3 lit = ice_color * (1.0 + RELIEF * (lean.y - lean.x));
	COLOR = vec4(mix(behind, lit, cover * ice.g * (1.0 - WET_CLEARING * wet)), 1.0);
}
