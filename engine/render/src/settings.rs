//! All that can be tuned about the picture. The renderer reads it anew every frame.

use glam::Vec3;

/// The renderer's settings.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RenderSettings {
    /// How meshes are skinned and drawn.
    pub meshes: MeshSettings,
    /// The directional light.
    pub sun: SunSettings,
    /// The background and the ambient light.
    pub sky: SkySettings,
    /// The sun's shadows.
    pub shadows: ShadowSettings,
    /// From radiance to the display.
    pub post: PostSettings,
    /// The finished picture's mood.
    pub grade: GradeSettings,
}

/// How meshes are skinned and drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSettings {
    /// The error, in pixels, that a level of detail must stay under. 0 draws every triangle.
    pub lod_error: f32,
    /// Where vertices are skinned.
    pub skinning: SkinningStage,
    /// The most memory that skinned vertices take, in MiB. Parts past it skin as they are drawn.
    pub pool_mib: u32,
    /// Draws depth first, so that each pixel is shaded once.
    pub depth_prepass: bool,
    /// The most samples that a texture takes at a grazing angle. Applies to models loaded later.
    pub anisotropy: u32,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            lod_error: 1.0,
            skinning: SkinningStage::Compute,
            pool_mib: 192,
            depth_prepass: false,
            anisotropy: 8,
        }
    }
}

/// The shader stage that skins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinningStage {
    /// Once for each new pose, into a pool that all passes read.
    Compute,
    /// In every pass that draws the mesh, with no pool.
    Vertex,
}

/// The directional light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SunSettings {
    /// Radians from +Z toward +X.
    pub azimuth: f32,
    /// Radians above the horizon.
    pub elevation: f32,
    /// Linear colour.
    pub color: Vec3,
    /// Irradiance. At π, a white surface that faces the sun has radiance 1.
    pub intensity: f32,
}

impl SunSettings {
    /// The unit vector toward the sun.
    pub fn direction(&self) -> Vec3 {
        let (height, reach) = self.elevation.sin_cos();
        Vec3::new(reach * self.azimuth.sin(), height, reach * self.azimuth.cos())
    }

    /// Puts the sun in `direction`.
    pub fn set_direction(&mut self, direction: Vec3) {
        self.azimuth = direction.x.atan2(direction.z);
        self.elevation = direction.y.atan2(direction.x.hypot(direction.z));
    }
}

impl Default for SunSettings {
    fn default() -> Self {
        Self { azimuth: -0.75, elevation: 0.72, color: Vec3::ONE, intensity: 3.4 }
    }
}

/// The background and the ambient light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkySettings {
    /// The sky when `file` is empty.
    pub kind: SkyKind,
    /// The radiance of a uniform sky, or of the night's horizon.
    pub color: Vec3,
    /// An equirectangular `.hdr` image, or empty.
    pub file: String,
    /// Turns the image about +Y, in radians.
    pub rotation: f32,
    /// Takes the sun's direction and light from the image instead of from [`SunSettings`].
    pub sun_from_file: bool,
    /// Multiplies the sky's radiance.
    pub intensity: f32,
    /// Multiplies the light that it sheds on rough surfaces, and leaves its own look alone.
    pub ambient: f32,
    /// The distance in metres at which things have faded 63% into the sky. 0 is clear air.
    pub haze_distance: f32,
}

impl Default for SkySettings {
    fn default() -> Self {
        Self {
            kind: SkyKind::Daylight,
            color: Vec3::splat(0.3),
            file: String::new(),
            rotation: 0.0,
            sun_from_file: true,
            intensity: 1.0,
            ambient: 1.0,
            haze_distance: 0.0,
        }
    }
}

/// A sky that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkyKind {
    /// A clear sky that follows the sun and reddens it near the horizon.
    Daylight,
    /// One colour in every direction.
    Uniform,
    /// Darkens from the horizon up, and glows around the sun's place, where the moon then stands.
    Night,
}

/// The sun's shadows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowSettings {
    /// From 0, which turns the sun's shadows off, to 4.
    pub cascades: u32,
    /// The side of each cascade's map, in texels.
    pub size: u32,
    /// The view depth in metres from which the cascades cover the view.
    pub near: f32,
    /// The view depth in metres at which shadows have faded out.
    pub far: f32,
    /// How soft their edges are.
    pub filter: ShadowFilter,
    /// How many spot lights cast shadows at once, from 0 to 4. The nearest do.
    pub spots: u32,
    /// The side of each spot light's map, in texels.
    pub spot_size: u32,
}

impl Default for ShadowSettings {
    fn default() -> Self {
        Self {
            cascades: 4,
            size: 2048,
            near: 0.0,
            far: 60.0,
            filter: ShadowFilter::Wide,
            spots: 4,
            spot_size: 1024,
        }
    }
}

/// The footprint of the shadow filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShadowFilter {
    /// 4x4 texels.
    Narrow,
    /// 6x6 texels.
    Wide,
}

/// From radiance to the display.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PostSettings {
    /// Stops: each one doubles the brightness.
    pub exposure: f32,
    /// The share of bright light that spreads out. 0 removes the passes.
    pub bloom: f32,
    /// The exposed radiance around which light begins to bloom.
    pub bloom_threshold: f32,
    /// How highlights are compressed.
    pub tone_curve: ToneCurve,
    /// Smooths edges.
    pub anti_aliasing: bool,
}

impl Default for PostSettings {
    fn default() -> Self {
        Self {
            exposure: 0.0,
            bloom: 0.3,
            bloom_threshold: 1.5,
            tone_curve: ToneCurve::Neutral,
            anti_aliasing: true,
        }
    }
}

/// A mapping from radiance to display values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneCurve {
    /// Khronos PBR Neutral: keeps base colours true.
    Neutral,
    /// More contrast, and bright colours shift toward white.
    Filmic,
    /// Clips at 1.
    Linear,
}

/// Colour grading, in the pass that maps tones. The defaults change nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradeSettings {
    /// Multiplies radiance before the tone curve, as a white balance does.
    pub tint: Vec3,
    /// The slope at the display's mid grey, from 0.5 to 1.5. Black and white stay as they are.
    pub contrast: f32,
    /// 0 is grey, and 1 the picture's own.
    pub saturation: f32,
    /// What black becomes, in sRGB.
    pub shadows: Vec3,
    /// What white becomes, in sRGB.
    pub highlights: Vec3,
    /// The share of light that the corners lose.
    pub vignette: f32,
    /// The most that film grain adds or takes, as a share of a pixel's sRGB value.
    pub grain: f32,
}

impl Default for GradeSettings {
    fn default() -> Self {
        Self {
            tint: Vec3::ONE,
            contrast: 1.0,
            saturation: 1.0,
            shadows: Vec3::ZERO,
            highlights: Vec3::ONE,
            vignette: 0.0,
            grain: 0.0,
        }
    }
}
