attribute vec3 position;
attribute vec4 colour;
attribute vec4 traits; // shimmer, sway, glow, fades when it hides the focus
attribute vec2 uv;

uniform mat4 matrix;
uniform vec4 eye;   // and the time
uniform vec4 focus; // and how far to draw things toward the eye
uniform vec4 fog;   // its colour, and how much of it this layer takes
uniform vec4 fog_range; // and whether this layer draws the faded faces (or its alpha cutoff), and its opacity
#ifdef CUTS
uniform vec4 cuts[CUTS]; // someone's feet, and how deeply walls are cut for them
#endif

varying lowp vec4 shade;
#ifdef TEXTURED
varying mediump vec2 texel;
varying lowp vec4 mist; // and the alpha cutoff
#endif

void main() {
    vec4 share = traits / 255.0;
    float time = eye.w;
    vec3 place = position;
    vec3 tint = colour.rgb / 255.0;
    float alpha = colour.a / 255.0 * fog_range.w;

#ifdef TEXTURED
    texel = uv;
#else
    float wave = sin(time * 1.3 + place.x * 0.9 + place.z * 0.53) * sin(time * 0.8 - place.z * 1.1 + place.x * 0.31);
    tint *= 1.0 + share.x * wave * 0.16;
    place.xz += share.y * wave * 0.09;

#ifdef CUTS
    // Walls sink to stubs on each strip that cut.rs describes. Its edges slope, so nothing pops.
    vec2 anchor = share.w > 0.5 ? uv : position.xz;
    float deepest = 0.0;
    for (int i = 0; i < CUTS; i++) {
        vec3 back = eye.xyz - cuts[i].xyz;
        float level = max(length(back.xz), 0.001);
        vec2 offset = anchor - cuts[i].xz;
        float along = dot(offset, back.xz) / level;
        float aside = abs(offset.x * back.z - offset.y * back.x) / level;
        float end = level * HEADROOM / max(back.y, HEADROOM) + OVERRUN;
        vec3 edges = vec3((along + 0.25) / (0.45 + 0.35 * aside), (HALF_WIDTH - aside) / 1.5, (end - along) / 1.5);
        float depth = cuts[i].w * clamp(min(edges.x, min(edges.y, edges.z)), 0.0, 1.0);
        // A little height is left, so that trim does not fight with the top of its wall.
        place.y = min(place.y, position.y - max(position.y - cuts[i].y - STUB, 0.0) * depth * 0.98);
        deepest = max(deepest, depth);
    }
    if (share.w * deepest > 0.1) {
        place = 2.0 * eye.xyz - focus.xyz;
    }
#else
    // A tree that is near the line of sight leaves the solid layer for the see-through one.
    vec3 sight = focus.xyz - eye.xyz;
    float along = clamp(dot(uv - eye.xz, sight.xz) / max(dot(sight.xz, sight.xz), 0.01), 0.0, 0.8);
    vec3 nearest = eye.xyz + sight * along;
    float apart = max(distance(nearest.xz, uv), (nearest.y - focus.y - 7.0) * 0.7);
    float ghost = share.w * (1.0 - smoothstep(2.6, 3.6, apart));
    alpha *= 1.0 - 0.84 * ghost;
    if ((ghost > 0.0) != (fog_range.z > 0.5)) {
        place = eye.xyz - sight;
    }
#endif
#endif

    float away = distance(place, eye.xyz);
    float haze = clamp((away - fog_range.x) / (fog_range.y - fog_range.x), 0.0, 1.0);
    haze = mix(haze * (2.0 - haze), haze * haze, share.z) * fog.w;
#ifdef TEXTURED
    shade = vec4(tint * (1.0 - haze), alpha);
    mist = vec4(fog.rgb * haze, fog_range.z);
#else
    shade = vec4(mix(tint, fog.rgb, haze), alpha);
#endif
    place += (eye.xyz - place) * min(focus.w * (0.12 / away + 0.012), 0.5);
    gl_Position = matrix * vec4(place, 1.0);
}
