shader_type canvas_item;

// The atlas's cells along each side.
uniform vec2 cells = vec2(1.0);
uniform vec3 wound_colour : source_color = vec3(1.0, 0.15, 0.1);

varying float wound;

// INSTANCE_CUSTOM has the cell's column and row, how fresh a wound is, and the member's own number.
void vertex() {
	UV = (UV + round(INSTANCE_CUSTOM.xy)) / cells;
	COLOR.rgb *= mix(0.85, 1.0, INSTANCE_CUSTOM.w);
	wound = INSTANCE_CUSTOM.z;
}

void fragment() {
	COLOR.rgb = mix(COLOR.rgb, wound_colour, wound * 0.8);
}
