#version 330

uniform sampler2DArray patterns;
uniform sampler2D relief_map;
uniform vec3 eye;
uniform float depth_range;
uniform vec3 ambient;
uniform vec3 light_directions[3];  // driver's window, windscreen or far window, sun
uniform vec3 light_colours[3];
uniform vec3 falloff;              // towards the bright part of the cabin
uniform vec4 sun_patch;            // wave vector and phase of the pillars' shadows
uniform bool infrared;

in vec3 surface_position;
in vec3 surface_normal;
in vec3 surface_colour;
in vec4 surface_uv;                // pattern, relief
flat in vec4 surface_finish;       // pattern, relief, gloss, glow
flat in float surface_layer;

out vec4 pixel;                    // half the root of the radiance, and the distance

const vec3 CHEST = vec3(0.05, 0.0, 0.45);

vec3 daylight(vec3 albedo, vec3 normal, vec3 to_eye, float gloss) {
    float wave = abs(fract(dot(surface_position, sun_patch.xyz) + sun_patch.w) - 0.5);
    float sunlit = smoothstep(0.3, 0.34, wave);
    vec3 mirrored = reflect(-to_eye, normal);
    vec3 diffuse = ambient * (0.7 + 0.3 * normal.z);
    vec3 specular = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        vec3 light = light_colours[i] * (i == 2 ? sunlit : 1.0);
        // Windows are large, so their light wraps a little around a form.
        diffuse += light * max(dot(normal, light_directions[i]) * 0.85 + 0.15, 0.0);
        float highlight = max(dot(mirrored, light_directions[i]), 0.0);
        highlight *= highlight;
        highlight *= highlight;
        specular += light * highlight * highlight;
    }
    float shade = exp2(clamp(dot(surface_position - CHEST, falloff), -1.8, 0.8));
    float footwell = smoothstep(0.2, 0.65, surface_position.x) * smoothstep(-0.3, 0.05, -surface_position.z);
    shade *= 1.0 - 0.85 * footwell;
    return (albedo * diffuse + specular * gloss * 0.2) * shade;
}

// The lamp is beside the lens, and most dyes are pale in near infrared.
vec3 lamplight(vec3 albedo, float facing, float range, float gloss) {
    float reflectance = 0.05 + 0.6 * sqrt(dot(albedo, vec3(0.6, 0.25, 0.15)));
    float fade = min(length(eye - CHEST) / range, 1.1);
    return vec3((reflectance * (0.15 + facing) + gloss * 0.3 * pow(facing, 16.0)) * fade * fade * 0.6);
}

void main() {
    vec4 pattern = texture(patterns, vec3(surface_uv.xy, surface_layer));
    vec4 relief = (texture(relief_map, surface_uv.zw) - 0.5) * surface_finish.y;
    vec3 albedo = mix(surface_colour, pattern.rgb, pattern.a * surface_finish.x);
    albedo *= albedo * max(1.0 + relief.a * 0.7, 0.1);

    vec3 normal = normalize(normalize(surface_normal) + relief.xyz);
    float range = length(eye - surface_position);
    vec3 to_eye = (eye - surface_position) / range;
    float gloss = surface_finish.z;
    float glow = surface_finish.w;

    vec3 radiance;
    if (infrared) {
        vec3 lit = lamplight(albedo, max(dot(normal, to_eye), 0.0), range, gloss);
        radiance = glow > 0.0 ? vec3(albedo.g * glow * 0.3) : lit;
    } else {
        radiance = glow > 0.0 ? albedo * glow : daylight(albedo, normal, to_eye, gloss);
    }
    pixel = vec4(0.5 * sqrt(radiance), range / depth_range);
}
