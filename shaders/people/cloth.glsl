// Cloth. U is the distance from a hem in metres, and V how loosely it hangs.

const float HEM_WIDTH = 0.016;
const float TRIM_WIDTH = 0.006;
// As in skin.rs.
const float LINING_SLACK = 0.25;

void cloth_surface(inout Surface surface, Fragment fragment, Slopes slopes, uint finish) {
    vec3 place = fragment.bind_position, normal = surface.normal;
    float from_hem = fragment.uv.x;
    // A lining has no hem of its own. Where its edge peeps out beside a trim, it is part of that.
    if (abs(fragment.uv.y - LINING_SLACK) < 0.01) from_hem = finish == SWIM ? 0.003 + 0.4 * from_hem : 0.04;
    float slack = fragment.uv.y * smoothstep(0.0, 0.04, from_hem + 0.012);

    // Folds hang down the body and wander.
    vec3 hanging = place + 0.035 * sin(place.yxy * vec3(13.0, 17.0, 9.0));
    vec4 folds = noise_gradient(slopes, normal, hanging, vec3(24.0, 8.0, 22.0));
    vec4 creases = noise_gradient(slopes, normal, place + 0.012 * folds.w, vec3(16.0, 60.0, 16.0));
    vec3 slope = (folds.xyz * 0.0048 + creases.xyz * 0.0008) * slack;
    surface.base_color *= 1.0 + 0.05 * folds.w * slack;

    // A hem is rolled at its edge, and stitched where it was turned under.
    float blur = 0.0007 + slopes.footprint, seam = finish == SWIM ? TRIM_WIDTH : HEM_WIDTH;
    float off_seam = (from_hem - seam) / (0.0006 + blur), groove = exp(-off_seam * off_seam) * 0.0015 / (0.0008 + blur);
    vec3 inward = gradient(slopes, normal, transpose(slopes.uv)[0]);
    slope += inward * (0.9 * (1.0 - smoothstep(0.0, 0.003, from_hem)) + 0.7 * off_seam * groove);
    float on_hem = 1.0 - smoothstep(seam - blur, seam + blur, from_hem);
    if (finish == SWIM) {
        surface.base_color = mix(surface.base_color, fragment.parameters[1].rgb, on_hem);
    } else {
        surface.base_color *= 1.0 - 0.12 * on_hem;
    }
    surface.base_color *= 1.0 - 0.45 * groove;

    if (finish != SWIM) {
        vec3 yarn = finish == KNIT ? vec3(250.0, 900.0, 250.0) : vec3(900.0, 160.0, 900.0);
        surface.base_color *= 1.0 + 0.13 * noise(place * yarn) * resolved(600.0, slopes.footprint);
    }
    surface.normal = tilted(normal, slope);

    // Fibres that stand up catch light at the outline.
    float grazing = 1.0 - abs(dot(surface.normal, direction_to_camera(fragment.position)));
    surface.base_color += (0.45 * surface.base_color + 0.012) * grazing * grazing * grazing;
}
