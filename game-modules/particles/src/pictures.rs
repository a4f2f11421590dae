//! Keeps a feature's images in the layers of one array, so that one draw can show them all.

use bunraku::{
    assets::Image as Picture,
    gpu::{self, ImageDesc, vk},
    graph::{FrameGraph, Image},
    prelude::*,
};
use std::sync::{Arc, LazyLock, Weak};

/// A larger picture is scaled down by a whole factor, since every layer has the largest one's size.
const MAX_SIDE: u32 = 1024;
/// Every device has this many layers.
const MAX_LAYERS: usize = 256;
const LEAST_LAYERS: u32 = 4;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        level if level <= 0.04045 => level / 12.92,
        level => ((level + 0.055) / 1.055).powf(2.4),
    })
});

struct Tenant {
    /// Its layer is free once the game has dropped it.
    picture: Weak<Picture>,
    is_uploaded: bool,
}

pub(crate) struct Pictures {
    name: &'static str,
    side: u32,
    tenants: Vec<Tenant>,
    array: Option<gpu::Image>,
}

impl Pictures {
    /// Layers start with `side` texels each way, and grow with the pictures.
    pub(crate) fn new(name: &'static str, side: u32) -> Self {
        Self { name, side, tenants: Vec::new(), array: None }
    }

    /// The picture as `pictures.glsl` takes it. [`Self::import`] then uploads it if it is new.
    pub(crate) fn find(&mut self, picture: Option<&Arc<Picture>>) -> Vec3 {
        let Some(picture) = picture else { return Vec3::ZERO };
        let known = self.tenants.iter().position(|it| it.picture.as_ptr() == Arc::as_ptr(picture));
        let layer = known.unwrap_or_else(|| {
            let tenant = Tenant { picture: Arc::downgrade(picture), is_uploaded: false };
            let free = self.tenants.iter().position(|it| it.picture.strong_count() == 0);
            match free {
                Some(layer) => self.tenants[layer] = tenant,
                None => self.tenants.push(tenant),
            }
            free.unwrap_or(self.tenants.len() - 1)
        });
        let [width, height] = stored_size(picture);
        self.side = self.side.max(width.max(height).next_power_of_two());
        Vec3::new(width as f32, height as f32, layer as f32)
    }

    pub(crate) fn import(&mut self, graph: &mut FrameGraph) -> Result<Image> {
        if self.tenants.len() > MAX_LAYERS {
            return Err(Error::other(format!(
                "there are over {MAX_LAYERS} {}; share each image through one `Arc`",
                self.name
            )));
        }
        let layers = (self.tenants.len() as u32).next_power_of_two().max(LEAST_LAYERS);
        let fits =
            |it: &gpu::Image| (it.desc().size()[0], it.desc().layer_count()) == (self.side, layers);
        let mut has_changed = false;
        let array = match self.array.take().filter(fits) {
            Some(array) => array,
            None => {
                self.tenants.iter_mut().for_each(|it| it.is_uploaded = false);
                let desc = ImageDesc::new(vk::Format::R8G8B8A8_SRGB, [self.side; 2]);
                let array = graph.device().image(self.name, desc.layers(layers).full_mips())?;
                let clear = vec![0; desc.layer_bytes(0) as usize];
                (0..layers).for_each(|layer| graph.write_image(&array, 0, layer, &clear));
                has_changed = true;
                array
            }
        };
        for (layer, tenant) in (0..).zip(&mut self.tenants).filter(|(_, it)| !it.is_uploaded) {
            if let Some(picture) = tenant.picture.upgrade() {
                graph.write_image(&array, 0, layer, fill_layer(&picture, self.side).as_flattened());
            }
            (tenant.is_uploaded, has_changed) = (true, true);
        }
        if has_changed {
            graph.generate_mips(&array);
        }
        Ok(graph.import_image(self.name, self.array.insert(array)))
    }
}

fn shrinkage(picture: &Picture) -> u32 {
    picture.width().max(picture.height()).div_ceil(MAX_SIDE)
}

fn stored_size(picture: &Picture) -> [u32; 2] {
    [picture.width(), picture.height()].map(|side| side.div_ceil(shrinkage(picture)))
}

/// The picture's last column and row go on to the layer's edges, so it filters as if clamped.
fn fill_layer(picture: &Picture, side: u32) -> Vec<[u8; 4]> {
    let ([width, height], side) = (stored_size(picture), side as usize);
    let mut texels = Vec::with_capacity(side * side);
    for y in 0..height {
        texels.extend((0..width).map(|x| premultiplied(picture, [x, y])));
        texels.resize(texels.len().next_multiple_of(side), texels[texels.len() - 1]);
    }
    while texels.len() < side * side {
        texels.extend_from_within(texels.len() - side..);
    }
    texels
}

/// One stored texel. The hidden colour of clear pixels cannot bleed from it.
fn premultiplied(picture: &Picture, [x, y]: [u32; 2]) -> [u8; 4] {
    let (factor, mut sum) = (shrinkage(picture), Vec4::ZERO);
    for cell in 0..factor * factor {
        let x = (x * factor + cell % factor).min(picture.width() - 1) as usize;
        let y = (y * factor + cell / factor).min(picture.height() - 1) as usize;
        let pixel = &picture.pixels()[4 * (y * picture.width() as usize + x)..][..4];
        let color = Vec3::from([0, 1, 2].map(|channel| LINEAR[usize::from(pixel[channel])]));
        sum += color.extend(1.0) * f32::from(pixel[3]) / 255.0;
    }
    let mean = sum / (factor * factor) as f32;
    let encode = |linear: f32| {
        let above = LINEAR.partition_point(|level| *level < linear).clamp(1, 255);
        (above - usize::from(linear - LINEAR[above - 1] < LINEAR[above] - linear)) as u8
    };
    [encode(mean.x), encode(mean.y), encode(mean.z), (mean.w * 255.0).round() as u8]
}
