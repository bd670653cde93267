varying lowp vec4 shade;
#ifdef TEXTURED
varying mediump vec2 texel;
varying lowp vec4 mist;
uniform sampler2D image;
#endif

void main() {
#ifdef TEXTURED
    lowp vec4 painted = shade * texture2D(image, texel);
#ifdef MASKED
    if (painted.a < mist.a) {
        discard;
    }
#endif
#ifndef BLENDED
    painted.a = 1.0;
#endif
    gl_FragColor = vec4(painted.rgb + mist.rgb, painted.a);
#else
    gl_FragColor = shade;
#endif
}
