shader_type spatial;
render_mode cull_disabled;

uniform float seconds;

void vertex() {
	VERTEX.y += 0.2 * UV.y * sin(seconds * 3.0 + UV.y * 5.0);
}

void fragment() {
	vec2 from_middle = abs(UV - 0.5);
	float emblem = step(from_middle.x + from_middle.y * 1.5, 0.3) + step(0.42, from_middle.x);
	ALBEDO = mix(vec3(0.6, 0.08, 0.1), vec3(0.9, 0.7, 0.2), emblem);
}
