#include "clouds.glsl"

// In the moon's radii.
const float HALO_RADIUS = 4.0;
