// Smooth bumps from 0 to 1, about one to a unit.
float bumps(vec3 point) {
    vec3 bent = 2.0 * point + sin(1.7 * point.yzx + 1.3 * point.zxy);
    return 0.5 + dot(sin(bent), cos(1.3 * bent.zxy)) / 3.0;
}

const vec3 MOSS = vec3(0.07, 0.15, 0.035);
