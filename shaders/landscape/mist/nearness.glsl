// Beyond this many metres, all depths count as alike.
const float FAR_AWAY = 300.0;

// About one over the view depth. `lens` makes a fraction of two lines that suits either projection.
float nearness(float depth, vec4 lens) {
    return (lens.x * depth + lens.y) / (lens.z * depth + lens.w) + 1.0 / FAR_AWAY;
}
