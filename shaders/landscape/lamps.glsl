// The few point lights that matter most, where no cluster has to be searched for them.
#ifndef LANDSCAPE_LAMPS
#define LANDSCAPE_LAMPS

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

#endif
