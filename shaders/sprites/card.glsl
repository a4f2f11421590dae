// For a light, a composite is a card through its anchor that faces that light.
#ifndef SPRITES_CARD
#define SPRITES_CARD

// The sine of the elevation above which the card leans back, so that it is never seen edge on.
const float STEEPEST_LIGHT = 0.8;
// Metres between a card and the nearest point at which its own composite looks for shadow.
const float CARD_CLEARANCE = 0.12;

// Right, up, and toward the light.
mat3 card_axes(vec3 to_light) {
    vec2 level = dot(to_light.xz, to_light.xz) > 1e-8 ? normalize(to_light.xz) : vec2(0.0, 1.0);
    float lean = sign(to_light.y) * max(asin(min(abs(to_light.y), 1.0)) - asin(STEEPEST_LIGHT), 0.0);
    vec3 normal = vec3(level.x * cos(lean), sin(lean), level.y * cos(lean));
    vec3 right = vec3(level.y, 0.0, -level.x);
    return mat3(right, cross(normal, right), normal);
}

// Moves a point toward the light until its own card no longer shades it.
vec3 clear_of_card(vec3 point, vec3 anchor, vec3 to_light) {
    vec3 normal = card_axes(to_light)[2];
    return point + to_light * (max(dot(anchor - point, normal) + CARD_CLEARANCE, 0.0) / dot(normal, to_light));
}

#endif
