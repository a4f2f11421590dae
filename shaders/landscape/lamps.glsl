// The few point lights that matter most, where no cluster has to be searched for them.
#ifndef LANDSCAPE_LAMPS
#define LANDSCAPE_LAMPS

#include <bunraku/frame.glsl>

const int LAMP_COUNT = 4;

struct Lamp {
    vec3 position;
    float inverse_range2;
    // Black for a slot that is not in use.
    vec3 color;
    float radius2;
};

layout(set = 1, binding = 1) uniform Lamps { Lamp lamps[LAMP_COUNT]; };

// Fades a lamp to nothing at its range, as the engine does.
float lamp_window(int lamp, float distance2) {
    float reach = distance2 * lamps[lamp].inverse_range2;
    float window = max(1.0 - reach * reach, 0.0);
    return window * window;
}

// The radiance of a white matte surface that faces a lamp, and the direction to that.
vec3 lamp_light(int lamp, vec3 position, out vec3 to_lamp) {
    vec3 offset = lamps[lamp].position - position;
    float distance2 = max(dot(offset, offset), 1e-8);
    to_lamp = offset * inversesqrt(distance2);
    return lamps[lamp].color * (lamp_window(lamp, distance2) / (PI * max(distance2, lamps[lamp].radius2)));
}

#endif
