// Each row is one frame. Each joint has three texels in it: the rows of its matrix.
uniform sampler2D poses : filter_linear, repeat_disable;
// For each clip: its first row, and the number of rows after that.
uniform vec2 clips[64];
uniform vec3 wound_colour : source_color = vec3(0.9, 0.05, 0.02);

// These are a standard material's properties.
uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform float metallic;
uniform float metallic_specular;
uniform float roughness;
uniform float ao_light_affect;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float grow_amount;
uniform float alpha_scissor_threshold;
uniform float alpha_hash_scale;
#ifdef HAS_ORM
uniform sampler2D orm_texture : hint_default_white, SAMPLING;
#else
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel;
uniform int roughness_texture_channel;
#ifdef HAS_AO
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel;
#endif
#endif
#ifdef HAS_EMISSION
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
#endif
#ifdef HAS_NORMAL_MAP
uniform float normal_scale;
uniform sampler2D normal_texture : hint_normal, SAMPLING;
#endif
#ifdef HAS_RIM
uniform float rim;
uniform float rim_tint;
uniform sampler2D rim_texture : hint_default_white, SAMPLING;
#endif
#ifdef HAS_CLEARCOAT
uniform float clearcoat;
uniform float clearcoat_roughness;
uniform sampler2D clearcoat_texture : hint_default_white, SAMPLING;
#endif
#ifdef HAS_ANISOTROPY
uniform float anisotropy;
uniform sampler2D anisotropy_flowmap : hint_anisotropy, SAMPLING;
#endif
#ifdef HAS_SUBSURFACE
uniform float subsurf_scatter_strength;
uniform sampler2D subsurf_scatter_texture : hint_default_white, SAMPLING;
#endif
#ifdef HAS_BACKLIGHT
uniform vec4 backlight : source_color;
uniform sampler2D backlight_texture : hint_default_black, SAMPLING;
#endif

varying vec4 tint;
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

// `played` is the number of a clip, and the share of it played.
mat4 skin_at(vec2 played, vec4 joints, vec4 weights) {
	vec2 clip = clips[clamp(int(played.x + 0.5), 0, 63)];
	float row = clip.x + clip.y * clamp(played.y, 0.0, 1.0);
	mat4 skin = joint(joints.x, row) * weights.x;
	for (int i = 1; i < 4; i++) {
		if (weights[i] > 0.0) {
			skin += joint(joints[i], row) * weights[i];
		}
	}
	return skin;
}

// The fifth is grey.
float channel(vec4 texel, int number) {
	return number > 3 ? dot(texel.rgb, vec3(1.0 / 3.0)) : texel[number];
}

// CUSTOM0 has the joints, CUSTOM1 their weights and CUSTOM2 the vertex's colour. INSTANCE_CUSTOM
// has the clip, the share of it played, how fresh a wound is, and the member's own number. COLOR has
// the last clip, the share of that played, and how far the new one has faded in.
void vertex() {
	mat4 skin = skin_at(INSTANCE_CUSTOM.xy, CUSTOM0, CUSTOM1);
	if (COLOR.z < 0.99) {
		float share = smoothstep(0.0, 1.0, COLOR.z);
		skin = skin * share + skin_at(COLOR.xy, CUSTOM0, CUSTOM1) * (1.0 - share);
	}
	VERTEX = (vec4(VERTEX, 1.0) * skin).xyz;
	NORMAL = normalize((vec4(NORMAL, 0.0) * skin).xyz);
#if defined(HAS_NORMAL_MAP) || defined(HAS_ANISOTROPY)
	TANGENT = normalize((vec4(TANGENT, 0.0) * skin).xyz);
	BINORMAL = normalize((vec4(BINORMAL, 0.0) * skin).xyz);
#endif
#ifdef HAS_GROW
	VERTEX += NORMAL * grow_amount;
#endif
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	tint = vec4(CUSTOM2.rgb * mix(0.75, 1.1, INSTANCE_CUSTOM.w), CUSTOM2.a);
	wound = INSTANCE_CUSTOM.z;
}

void fragment() {
	vec4 albedo = albedo_color * texture(albedo_texture, UV) * tint;
	ALBEDO = mix(albedo.rgb, wound_colour, wound * 0.5);
	SPECULAR = metallic_specular;
	EMISSION = wound_colour * wound;
#ifdef HAS_ORM
	vec4 orm = texture(orm_texture, UV);
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#ifdef HAS_AO
	AO = orm.r;
#endif
#else
	ROUGHNESS = roughness * channel(texture(roughness_texture, UV), roughness_texture_channel);
	METALLIC = metallic * channel(texture(metallic_texture, UV), metallic_texture_channel);
#ifdef HAS_AO
	AO = channel(texture(ao_texture, UV), ao_texture_channel);
#endif
#endif
#ifdef HAS_AO
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef HAS_EMISSION
#ifdef MULTIPLIES_EMISSION
	EMISSION += emission.rgb * texture(emission_texture, UV).rgb * emission_energy_multiplier;
#else
	EMISSION += (emission.rgb + texture(emission_texture, UV).rgb) * emission_energy_multiplier;
#endif
#endif
#ifdef HAS_NORMAL_MAP
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef HAS_RIM
	vec2 rims = vec2(rim, rim_tint) * texture(rim_texture, UV).xy;
	RIM = rims.x;
	RIM_TINT = rims.y;
#endif
#ifdef HAS_CLEARCOAT
	vec2 coat = vec2(clearcoat, clearcoat_roughness) * texture(clearcoat_texture, UV).xy;
	CLEARCOAT = coat.x;
	CLEARCOAT_ROUGHNESS = coat.y;
#endif
#ifdef HAS_ANISOTROPY
	vec4 flow = texture(anisotropy_flowmap, UV);
	ANISOTROPY = anisotropy * flow.a;
	ANISOTROPY_FLOW = flow.rg * 2.0 - 1.0;
#endif
#ifdef HAS_SUBSURFACE
	SSS_STRENGTH = subsurf_scatter_strength * texture(subsurf_scatter_texture, UV).r;
#endif
#ifdef HAS_BACKLIGHT
	BACKLIGHT = backlight.rgb + texture(backlight_texture, UV).rgb;
#endif
#ifdef HAS_ALPHA
	ALPHA = albedo.a;
#endif
#ifdef HAS_SCISSOR
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HAS_HASH
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
}
