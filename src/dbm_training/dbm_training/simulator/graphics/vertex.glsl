#version 330

uniform mat4 view_projection;

in vec3 position;
in vec3 normal;
in vec3 colour;
in vec4 uv;
in vec4 finish;
in float layer;

out vec3 surface_position;
out vec3 surface_normal;
out vec3 surface_colour;
out vec4 surface_uv;
flat out vec4 surface_finish;
flat out float surface_layer;

void main() {
    surface_position = position;
    surface_normal = normal;
    surface_colour = colour;
    surface_uv = uv;
    surface_finish = finish;
    surface_layer = layer;
    gl_Position = view_projection * vec4(position, 1.0);
}
