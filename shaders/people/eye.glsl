// An eye: an iris that lies deep under a wet shell. The UV is 1 long at the edge of the iris.

const float PUPIL = 0.38;
// In metres, as it seems through the cornea.
const float IRIS_DEPTH = 0.0012;

void eye_surface(inout Surface surface, Fragment fragment, Slopes slopes) {
    vec3 normal = surface.normal, view = direction_to_camera(fragment.position);
    mat2 changes = transpose(slopes.uv);
    vec2 shift = vec2(dot(gradient(slopes, normal, changes[0]), view), dot(gradient(slopes, normal, changes[1]), view));
    float outer = length(fragment.uv);
    vec2 uv = fragment.uv - clamp(shift * IRIS_DEPTH, -0.3, 0.3) * max(1.0 - outer * outer, 0.0);
    float radius = length(uv), blur = 0.03 + 100.0 * slopes.footprint;

    vec2 spoke = uv / max(radius, 1e-3);
    float fibres = noise(vec3(spoke * 14.0, radius * 2.5)) + 0.6 * noise(vec3(spoke * 5.0, radius * 5.0));
    vec3 iris = surface.base_color * (1.0 + 0.45 * fibres * resolved(900.0, slopes.footprint));
    iris = mix(iris, iris * vec3(1.5, 1.1, 0.6), 1.0 - smoothstep(0.4, 0.65, radius));
    // The cornea gathers light on the side away from the sky.
    iris *= (1.0 - 0.35 * uv.y) * mix(1.0, 0.25, smoothstep(0.74, 0.98, radius));
    iris = mix(vec3(0.002), iris, smoothstep(PUPIL - blur, PUPIL + blur, radius));

    float vein = 1.0 - smoothstep(0.0, 0.12, abs(noise(vec3(fragment.uv * vec2(1.6, 3.5), 0.5))));
    float corner = smoothstep(1.2, 2.4, outer);
    vec3 white = mix(vec3(0.56, 0.53, 0.5), vec3(0.48, 0.28, 0.25), corner * (0.6 + 0.4 * vein));
    surface.base_color = mix(iris, white, smoothstep(1.0 - blur, 1.04 + blur, outer));
    // The upper lid's shade.
    surface.base_color *= 1.0 - 0.55 * smoothstep(0.1, 0.9, fragment.uv.y + 0.1 * outer * outer);
}

// The tear film mirrors the bright sky, also where the lids shade the sun away.
vec3 catchlight(Surface surface, vec3 position) {
    vec3 view = direction_to_camera(position);
    vec3 window = normalize(frame.sun_direction + 1.6 * view);
    float spot = smoothstep(0.975, 0.992, dot(reflect(-view, surface.normal), window));
    return spot * 1.4 * vec3(luminance(sky_diffuse(window)));
}
