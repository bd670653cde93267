//! The only file that talks to the GPU.
//!
//! Macroquad uploads every mesh in every frame, so this goes beneath it to miniquad, where
//! buffers can be kept.

use macroquad::math::{Vec2, Vec3};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, CompareFunc, Comparison, CullFace, Equation, FilterMode, MipmapFilterMode,
    PassAction, Pipeline, PipelineParams, RenderingBackend, ShaderError, ShaderMeta, ShaderSource,
    StencilFaceState, StencilOp, StencilState, TextureId, TextureWrap, UniformBlockLayout,
    UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat, gl,
};

use super::{Camera, Cut, Image, Mesh, Vertex};

#[expect(unsafe_code, reason = "macroquad has no safe way to its context")]
fn with_context<T>(work: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: macroquad checks that this is its thread. No `work` in this file calls macroquad or
    // this function, so the borrow is the only one.
    work(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

/// Miniquad can test depth only while it writes it.
#[expect(unsafe_code, reason = "miniquad has no safe way to set this")]
fn write_depth(_current: &mut dyn RenderingBackend, write: bool) {
    // SAFETY: the context is current, and the call takes no pointer.
    unsafe { gl::glDepthMask(write.into()) }
}

/// How a mesh is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    /// Opaque.
    Solid,
    /// Opaque, and lowered by the frame's [`Cut`]s.
    Walls,
    /// A solid mesh, with this opacity.
    Fading(f32),
    /// Opaque, from both sides.
    TwoSided,
    /// With a texture, from both sides.
    Textured(TextureId, Alpha),
    /// Beyond the fog.
    Sky,
    /// Lying on the ground, and see-through.
    Decal,
    /// As a decal, but where two overlap the ground is darkened once.
    Shadow,
    /// The faces of a solid mesh that have faded because they hide the camera's focus.
    Ghost,
    /// See-through.
    Translucent,
}

/// What the alpha of a textured mesh does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// Where it is under this, nothing is drawn. The rest is opaque.
    Mask(f32),
    Blend,
}

/// One frame's fog, and the time that drives the shader's wind and ripples.
pub(crate) struct Fog {
    pub(crate) colour: Vec3,
    /// Where fog begins, and where it hides everything.
    pub(crate) range: Vec2,
    pub(crate) seconds: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Uniforms {
    matrix: [f32; 16],
    eye: [f32; 4],
    focus: [f32; 4],
    fog: [f32; 4],
    fog_range: [f32; 4],
    cuts: [[f32; 4]; Cut::MOST],
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sampler {
    /// Across, and down.
    pub(crate) wrap: [TextureWrap; 2],
    pub(crate) magnify: FilterMode,
    pub(crate) minify: FilterMode,
    pub(crate) mipmaps: MipmapFilterMode,
}

impl Default for Sampler {
    fn default() -> Self {
        let (wrap, linear) = ([TextureWrap::Repeat; 2], FilterMode::Linear);
        Self { wrap, magnify: linear, minify: linear, mipmaps: MipmapFilterMode::None }
    }
}

/// An image on the GPU.
pub(crate) struct Texture(TextureId);

impl Texture {
    pub(crate) fn new(image: &Image, Sampler { wrap, magnify, minify, mipmaps }: Sampler) -> Self {
        with_context(|context| {
            let (width, height) = (image.width as u16, image.height as u16);
            let id = context.new_texture_from_rgba8(width, height, &image.rgba);
            if mipmaps != MipmapFilterMode::None {
                context.texture_generate_mipmaps(id);
            }
            context.texture_set_wrap(id, wrap[0], wrap[1]);
            context.texture_set_mag_filter(id, magnify);
            context.texture_set_min_filter(id, minify, mipmaps);
            Self(id)
        })
    }

    pub(crate) fn layer(&self, alpha: Alpha) -> Layer {
        Layer::Textured(self.0, alpha)
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            with_context(|context| context.delete_texture(self.0));
        }
    }
}

/// A mesh on the GPU. It can be filled again, and grows as needed.
#[derive(Default)]
pub(crate) struct Buffer {
    ids: Option<[BufferId; 2]>,
    room: (usize, usize),
    indices: usize,
}

impl Buffer {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let mut buffer = Self::default();
        buffer.fill(mesh);
        buffer
    }

    pub(crate) fn fill(&mut self, mesh: &Mesh) {
        self.indices = mesh.indices.len();
        if mesh.indices.is_empty() {
            return;
        }
        let (vertices, indices) = mesh.mark();
        if vertices > self.room.0 || indices > self.room.1 {
            let (usage, spare) = if self.ids.is_some() {
                (BufferUsage::Stream, 2)
            } else {
                (BufferUsage::Dynamic, 1)
            };
            let room = (vertices * spare, indices * spare);
            let ids = with_context(|context| {
                let vertices = BufferSource::empty::<Vertex>(room.0);
                let vertices = context.new_buffer(BufferType::VertexBuffer, usage, vertices);
                let indices = BufferSource::empty::<u32>(room.1);
                [vertices, context.new_buffer(BufferType::IndexBuffer, usage, indices)]
            });
            *self = Self { ids: Some(ids), room, indices };
        }
        if let Some([vertices, indices]) = self.ids {
            with_context(|context| {
                context.buffer_update(vertices, BufferSource::slice(&mesh.vertices));
                context.buffer_update(indices, BufferSource::slice(&mesh.indices));
            });
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(ids) = self.ids.filter(|_| !std::thread::panicking()) {
            with_context(|context| ids.map(|id| context.delete_buffer(id)));
        }
    }
}

/// The shaders, and the frame being drawn.
pub(crate) struct Gpu {
    solid: Pipeline,
    walls: Pipeline,
    two_sided: Pipeline,
    textured: Pipeline,
    masked: Pipeline,
    blended: Pipeline,
    translucent: Pipeline,
    ghost: Pipeline,
    shadow: Pipeline,
    uniforms: Uniforms,
    /// How many have been drawn in this frame.
    pub(crate) triangles: usize,
}

impl Gpu {
    pub(crate) fn new() -> Result<Self, ShaderError> {
        let solid = PipelineParams {
            cull_face: CullFace::Back,
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            ..PipelineParams::default()
        };
        let two_sided = PipelineParams { cull_face: CullFace::Nothing, ..solid };
        let alpha = BlendValue::SourceAlpha;
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(alpha),
            BlendFactor::OneMinusValue(alpha),
        );
        let translucent = PipelineParams { color_blend: Some(over), ..two_sided };
        let once = StencilFaceState {
            fail_op: StencilOp::Keep,
            depth_fail_op: StencilOp::Keep,
            pass_op: StencilOp::Replace,
            test_func: CompareFunc::NotEqual,
            test_ref: 1,
            test_mask: !0,
            write_mask: !0,
        };
        let stencil_test = Some(StencilState { front: once, back: once });
        let ghost = PipelineParams { cull_face: CullFace::Back, ..translucent };
        let shadow = PipelineParams { stencil_test, ..ghost };
        Ok(Self {
            solid: pipeline("", solid)?,
            walls: pipeline(&Cut::defines(), solid)?,
            two_sided: pipeline("", two_sided)?,
            textured: pipeline("#define TEXTURED\n", two_sided)?,
            masked: pipeline("#define TEXTURED\n#define MASKED\n", two_sided)?,
            blended: pipeline("#define TEXTURED\n#define BLENDED\n", translucent)?,
            translucent: pipeline("", translucent)?,
            ghost: pipeline("", ghost)?,
            shadow: pipeline("", shadow)?,
            uniforms: Uniforms::default(),
            triangles: 0,
        })
    }

    /// Begins a frame, cleared to the colour of the fog.
    pub(crate) fn begin(&mut self, camera: &Camera, fog: &Fog, cuts: impl Iterator<Item = Cut>) {
        self.triangles = 0;
        self.uniforms = Uniforms {
            matrix: camera.matrix.to_cols_array(),
            eye: camera.eye.extend(fog.seconds).into(),
            focus: camera.focus.extend(0.0).into(),
            fog: fog.colour.extend(1.0).into(),
            fog_range: [fog.range.x, fog.range.y, 0.0, 1.0],
            cuts: Default::default(),
        };
        for (uniform, cut) in self.uniforms.cuts.iter_mut().zip(cuts) {
            *uniform = cut.foot.extend(cut.depth).into();
        }
        let color = Some(fog.colour.extend(1.0).into());
        with_context(|context| {
            context.begin_default_pass(PassAction::Clear {
                color,
                depth: Some(1.0),
                stencil: Some(0),
            });
        });
    }

    pub(crate) fn draw<'a>(&mut self, layer: Layer, buffers: impl IntoIterator<Item = &'a Buffer>) {
        let (pipeline, texture) = match layer {
            Layer::Solid => (self.solid, None),
            Layer::Walls => (self.walls, None),
            Layer::TwoSided => (self.two_sided, None),
            Layer::Textured(texture, Alpha::Opaque) => (self.textured, Some(texture)),
            Layer::Textured(texture, Alpha::Mask(_)) => (self.masked, Some(texture)),
            Layer::Textured(texture, Alpha::Blend) => (self.blended, Some(texture)),
            Layer::Sky | Layer::Decal | Layer::Translucent => (self.translucent, None),
            Layer::Ghost | Layer::Fading(_) => (self.ghost, None),
            Layer::Shadow => (self.shadow, None),
        };
        let mut uniforms = self.uniforms;
        uniforms.focus[3] = f32::from(matches!(layer, Layer::Decal | Layer::Shadow));
        uniforms.fog[3] = f32::from(!matches!(layer, Layer::Sky));
        uniforms.fog_range[2] = f32::from(matches!(layer, Layer::Ghost));
        match layer {
            Layer::Fading(opacity) => uniforms.fog_range[3] = opacity,
            Layer::Textured(_, Alpha::Mask(cutoff)) => uniforms.fog_range[2] = cutoff.min(1.5),
            _ => {}
        }
        let is_solid = match layer {
            Layer::Textured(_, alpha) => alpha != Alpha::Blend,
            _ => matches!(layer, Layer::Solid | Layer::Walls | Layer::TwoSided),
        };
        let filled = buffers.into_iter().filter(|buffer| buffer.indices > 0);
        let draws: Vec<_> =
            filled.filter_map(|buffer| Some((buffer.ids?, buffer.indices))).collect();
        if draws.is_empty() {
            return;
        }
        with_context(|context| {
            context.apply_pipeline(&pipeline);
            context.apply_uniforms(UniformsSource::table(&uniforms));
            write_depth(context, is_solid);
            for ([vertices, indices], count) in draws {
                context.apply_bindings_from_slice(&[vertices], indices, texture.as_slice());
                context.draw(0, count as i32, 1);
                self.triangles += count / 3;
            }
            write_depth(context, true);
        });
    }

    /// Where the frame is seen from.
    pub(crate) fn eye(&self) -> Vec3 {
        Vec3::from_slice(&self.uniforms.eye)
    }

    pub(crate) fn end(&mut self) {
        with_context(|context| context.end_render_pass());
    }
}

fn pipeline(defines: &str, params: PipelineParams) -> Result<Pipeline, ShaderError> {
    let (header, textured) = (format!("#version 100\n{defines}"), defines.contains("TEXTURED"));
    let vertex = &format!("{header}{}", include_str!("world.vert"));
    let fragment = &format!("{header}{}", include_str!("world.frag"));
    let uniforms = vec![
        UniformDesc::new("matrix", UniformType::Mat4),
        UniformDesc::new("eye", UniformType::Float4),
        UniformDesc::new("focus", UniformType::Float4),
        UniformDesc::new("fog", UniformType::Float4),
        UniformDesc::new("fog_range", UniformType::Float4),
        UniformDesc::new("cuts", UniformType::Float4).array(Cut::MOST),
    ];
    let images = if textured { vec!["image".to_owned()] } else { Vec::new() };
    let meta = ShaderMeta { images, uniforms: UniformBlockLayout { uniforms } };
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float3),
        VertexAttribute::new("colour", VertexFormat::Byte4),
        VertexAttribute::new("traits", VertexFormat::Byte4),
        VertexAttribute::new("uv", VertexFormat::Float2),
    ];
    with_context(|context| {
        let shader = context.new_shader(ShaderSource::Glsl { vertex, fragment }, meta)?;
        Ok(context.new_pipeline(&[BufferLayout::default()], &attributes, shader, params))
    })
}
