shader_type canvas_item;
render_mode blend_add;

void fragment() {
	vec3 glow = vec3(0.0);
	for (int i = 0; i < 8; i++) {
		float turn = float(i) * 2.4;
		vec2 step_out = vec2(cos(turn), sin(turn)) * (2.0 + 1.3 * float(i)) * SCREEN_PIXEL_SIZE;
		vec3 near = texture(SCREEN_TEXTURE, SCREEN_UV + step_out).rgb;
		glow += near * smoothstep(0.62, 1.0, dot(near, vec3(0.3, 0.6, 0.1)));
	}
	COLOR = vec4(glow * 0.09, 1.0);
}
