shader_type spatial;

// Each row is one frame. Each joint has three texels in it: the rows of its matrix.
uniform sampler2D poses : filter_linear, repeat_disable;
// For each clip: its first row, and the number of rows after that.
uniform vec2 clips[64];
uniform vec4 albedo : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap;
uniform vec3 emission : source_color = vec3(0.0);
uniform sampler2D emission_texture : source_color, hint_default_black, filter_linear_mipmap;
uniform float emission_energy = 0.0;
uniform float roughness = 1.0;
uniform float metallic = 0.0;
uniform vec3 wound_colour : source_color = vec3(0.9, 0.05, 0.02);

varying vec3 tint;
varying float wound;

// The filter blends between frames.
mat4 joint(float number, float row) {
	vec2 texel = 1.0 / vec2(textureSize(poses, 0));
	vec2 first = vec2(number * 3.0 + 0.5, row + 0.5) * texel;
	vec2 next = vec2(texel.x, 0.0);
	return mat4(
		textureLod(poses, first, 0.0),
		textureLod(poses, first + next, 0.0),
		textureLod(poses, first + 2.0 * next, 0.0),
		vec4(0.0, 0.0, 0.0, 1.0)
	);
}

// CUSTOM0 has the joints, CUSTOM1 their weights and CUSTOM2 the vertex's colour. INSTANCE_CUSTOM
// has the clip, the share of it played, how fresh a wound is, and the member's own number.
void vertex() {
	vec2 clip = clips[clamp(int(INSTANCE_CUSTOM.x + 0.5), 0, 63)];
	float row = clip.x + clip.y * clamp(INSTANCE_CUSTOM.y, 0.0, 1.0);
	mat4 skin = joint(CUSTOM0.x, row) * CUSTOM1.x;
	for (int i = 1; i < 4; i++) {
		if (CUSTOM1[i] > 0.0) {
			skin += joint(CUSTOM0[i], row) * CUSTOM1[i];
		}
	}
	VERTEX = (vec4(VERTEX, 1.0) * skin).xyz;
	NORMAL = normalize((vec4(NORMAL, 0.0) * skin).xyz);
	tint = CUSTOM2.rgb * mix(0.75, 1.1, INSTANCE_CUSTOM.w);
	wound = INSTANCE_CUSTOM.z;
}

void fragment() {
	ALBEDO = albedo.rgb * texture(albedo_texture, UV).rgb * tint;
	EMISSION = (emission + texture(emission_texture, UV).rgb) * emission_energy;
	EMISSION += wound_colour * wound;
	ROUGHNESS = roughness;
	METALLIC = metallic;
}
