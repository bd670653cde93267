varying lowp vec4 shade;
#ifdef TEXTURED
varying mediump vec2 texel;
varying lowp vec3 mist;
uniform sampler2D image;
#endif

void main() {
#ifdef TEXTURED
    gl_FragColor = vec4(shade.rgb * texture2D(image, texel).rgb + mist, 1.0);
#else
    gl_FragColor = shade;
#endif
}
