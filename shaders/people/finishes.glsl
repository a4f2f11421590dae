// What a fragment of an authored body is made of, and the noise that varies it.

// As `Finish` in paint.rs. The second U holds the finish, plus the roughness as its fraction.
const uint SKIN = 0, KNIT = 1, SWIM = 2, WOVEN = 3, EYE = 4, SMOOTH = 5, HAIR = 6, BROW = 7, LASH = 8, LENS = 9, LOCK = 10;

float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(1597334673u, 3812015801u, 2798796415u);
    uint mixed = (bits.x ^ bits.y ^ bits.z) * 1597334673u;
    return float((mixed ^ mixed >> 15) * 2246822519u >> 8) / 16777216.0;
}

// Smooth, from -1 to 1.
float noise(vec3 place) {
    vec3 cell = floor(place), t = smoothstep(0.0, 1.0, place - cell);
    vec4 near = vec4(hash(cell), hash(cell + vec3(1, 0, 0)), hash(cell + vec3(0, 1, 0)), hash(cell + vec3(1, 1, 0)));
    cell.z += 1.0;
    vec4 far = vec4(hash(cell), hash(cell + vec3(1, 0, 0)), hash(cell + vec3(0, 1, 0)), hash(cell + vec3(1, 1, 0)));
    vec4 face = mix(near, far, t.z);
    vec2 edge = mix(face.xy, face.zw, t.y);
    return 2.0 * mix(edge.x, edge.y, t.x) - 1.0;
}

// How much of a pattern with this many cells a metre shows, when a pixel covers `footprint` metres.
float resolved(float frequency, float footprint) {
    return 1.0 - smoothstep(0.35, 1.0, frequency * footprint);
}

// The changes from pixel to pixel, which must be taken before any branch.
struct Slopes {
    mat2x3 position;
    mat2x3 bind_position;
    mat2 uv;
    // Metres.
    float footprint;
};

Slopes slopes_at(Fragment fragment) {
    mat2x3 position = mat2x3(dFdx(fragment.position), dFdy(fragment.position));
    mat2x3 bind_position = mat2x3(dFdx(fragment.bind_position), dFdy(fragment.bind_position));
    float footprint = sqrt(length(bind_position[0]) * length(bind_position[1]));
    return Slopes(position, bind_position, mat2(dFdx(fragment.uv), dFdy(fragment.uv)), footprint);
}

// The gradient along the surface of whatever changes by `change` to the next pixels.
vec3 gradient(Slopes slopes, vec3 normal, vec2 change) {
    vec3 x = cross(slopes.position[1], normal), y = cross(normal, slopes.position[0]);
    float area = dot(slopes.position[0], x);
    return abs(area) < 1e-16 ? vec3(0.0) : (x * change.x + y * change.y) / area;
}

// The gradient of a noise whose cells have these frequencies, and its value in w.
vec4 noise_gradient(Slopes slopes, vec3 normal, vec3 place, vec3 frequency) {
    const float STEP = 0.25;
    vec3 at = place * frequency;
    float here = noise(at);
    vec2 beside = vec2(noise(at + slopes.bind_position[0] * frequency * STEP), noise(at + slopes.bind_position[1] * frequency * STEP));
    return vec4(gradient(slopes, normal, (beside - here) / STEP), here);
}

vec3 tilted(vec3 normal, vec3 slope) {
    return normalize(normal - slope / max(1.0, length(slope)));
}

// How much of the sun reaches a place in the air, from one read of the shadow map.
float sun_at(vec3 position) {
    float depth = view_depth(position);
    uint index = uint(depth > frame.cascades[0].end) + uint(depth > frame.cascades[1].end)
        + uint(depth > frame.cascades[2].end) + uint(depth > frame.cascades[3].end);
    if (index >= frame.cascade_count) return 1.0;
    Cascade cascade = cascade_at(index);
    vec3 point = (along_sun_axes(position) + vec3(0.0, 0.0, 4.0 * cascade.texel_size)) * cascade.scale + cascade.offset;
    vec2 corner = floor(point.xy + 0.5), t = point.xy - corner + 0.5;
    Receiver receiver = Receiver(corner, float(index), max(point.z, 0.0), vec2(0.0), frame.shadow_map_size);
    return light_in_quad(shadow_map, receiver, vec2(0.0), vec2(1.0 - t.x, t.x), vec2(1.0 - t.y, t.y));
}
