//! Pictures that can be drawn on, and their packing into a sheet.

use crate::{SpriteSetBuilder, Tile};
use bunraku::{Result, assets::Image};
use std::hash::{Hash, Hasher};

/// Red, green, blue and alpha, not premultiplied.
pub(crate) type Rgba = [u8; 4];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bitmap {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) texels: Vec<Rgba>,
}

/// All texels in one write: the derived one would hash a length for each.
impl Hash for Bitmap {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width, self.texels.as_flattened()).hash(state);
    }
}

impl Bitmap {
    pub(crate) fn empty(width: usize, height: usize) -> Self {
        Self { width, height, texels: vec![[0; 4]; width * height] }
    }

    /// A rectangle of a sheet, if it lies inside.
    pub(crate) fn cut(sheet: &Image, [left, top, width, height]: [usize; 4]) -> Option<Self> {
        let stride = sheet.width() as usize;
        if left + width > stride || top + height > sheet.height() as usize {
            return None;
        }
        let rows = sheet.pixels().as_chunks().0.chunks(stride).skip(top).take(height);
        let texels = rows.flat_map(|row| &row[left..][..width]).copied().collect();
        Some(Self { width, height, texels })
    }

    pub(crate) fn row(&self, y: usize) -> &[Rgba] {
        &self.texels[y * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [Rgba] {
        &mut self.texels[y * self.width..][..self.width]
    }

    pub(crate) fn into_image(self) -> Result<Image> {
        Ok(Image::new(self.width as u32, self.height as u32, self.texels.into_flattened())?)
    }
}

/// Adds named tiles to a set, in rows on one sheet that is about square.
pub(crate) fn pack(
    set: &mut SpriteSetBuilder,
    sheet: &str,
    tiles: &[(String, Bitmap)],
) -> Result<()> {
    let mut tiles: Vec<_> = tiles.iter().collect();
    tiles.sort_by_key(|(_, bitmap)| std::cmp::Reverse(bitmap.height));
    let area: usize = tiles.iter().map(|(_, bitmap)| bitmap.texels.len()).sum();
    let width = tiles.iter().map(|(_, bitmap)| bitmap.width).fold(area.isqrt() + 1, usize::max);

    let mut packed = Bitmap::empty(width, 1);
    let (mut x, mut y) = (0, 0);
    for (name, bitmap) in tiles {
        if x + bitmap.width > width {
            (x, y) = (0, packed.height);
        }
        packed.height = packed.height.max(y + bitmap.height);
        packed.texels.resize(width * packed.height, [0; 4]);
        for row in 0..bitmap.height {
            packed.row_mut(y + row)[x..][..bitmap.width].copy_from_slice(bitmap.row(row));
        }
        set.tile(name, Tile::new(sheet, [x, y, bitmap.width, bitmap.height].map(|it| it as u32)));
        x += bitmap.width;
    }
    set.sheet(sheet, packed.into_image()?);
    Ok(())
}
