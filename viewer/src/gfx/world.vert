attribute vec3 position;
attribute vec4 colour;
attribute vec4 traits; // shimmer, sway, glow, fades when it hides the focus
attribute vec2 uv;

uniform mat4 matrix;
uniform vec4 eye;   // and the time
uniform vec4 focus; // and how far to draw things toward the eye
uniform vec4 fog;   // its colour, and how much of it this layer takes
uniform vec3 fog_range; // and whether this layer draws the faded faces

varying lowp vec4 shade;
#ifdef TEXTURED
varying mediump vec2 texel;
varying lowp vec3 mist;
#endif

void main() {
    vec4 share = traits / 255.0;
    float time = eye.w;
    vec3 place = position;
    vec3 tint = colour.rgb / 255.0;
    float alpha = colour.a / 255.0;

#ifdef TEXTURED
    texel = uv;
#else
    float wave = sin(time * 1.3 + place.x * 0.9 + place.z * 0.53) * sin(time * 0.8 - place.z * 1.1 + place.x * 0.31);
    tint *= 1.0 + share.x * wave * 0.16;
    place.xz += share.y * wave * 0.09;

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

    float away = distance(place, eye.xyz);
    float haze = clamp((away - fog_range.x) / (fog_range.y - fog_range.x), 0.0, 1.0);
    haze = mix(haze * (2.0 - haze), haze * haze, share.z) * fog.w;
#ifdef TEXTURED
    shade = vec4(tint * (1.0 - haze), 1.0);
    mist = fog.rgb * haze;
#else
    shade = vec4(mix(tint, fog.rgb, haze), alpha);
#endif
    place += (eye.xyz - place) * min(focus.w * (0.12 / away + 0.012), 0.5);
    gl_Position = matrix * vec4(place, 1.0);
}
