//! An element's place and look. Lengths are in units.

use super::{Element, length, signed_lengths};
use crate::{
    Align, Anchor, Color, Font,
    color::share,
    tree::{Content, Picture, Pin},
};
use bunraku::{math::UVec2, prelude::*};

impl Element {
    /// Takes it out of its parent's row or column, and puts it in this part of the parent. A child
    /// of the screen is at the top left at first. With a pin, this is its own point that is pinned.
    pub fn anchor(&self, anchor: Anchor) -> Self {
        self.set(|node| node.shape.anchor = Some(anchor))
    }

    /// Pins its centre to a point of the picture, given as `Input::cursor` gives one.
    pub fn at(&self, point: Vec2) -> Self {
        self.set(|node| node.shape.pin = Some(Pin::Screen(signed_lengths(point))))
    }

    /// Pins the middle of its lower edge to a point in the world. It keeps its size, is hidden
    /// while the point is behind the camera, and takes no input.
    pub fn at_point(&self, point: Vec3) -> Self {
        self.set(|node| node.shape.pin = Some(Pin::World(None, point)))
    }

    /// As [`Self::at_point`], at the place where the picture shows `entity`, plus `offset` along
    /// the world's axes. It is hidden once the entity is gone.
    pub fn over(&self, entity: Entity, offset: Vec3) -> Self {
        self.set(|node| node.shape.pin = Some(Pin::World(Some(entity), offset)))
    }

    /// Moves it right and down from its place, and disturbs nothing else.
    pub fn offset(&self, x: f32, y: f32) -> Self {
        self.set(|node| node.shape.offset = signed_lengths(Vec2::new(x, y)))
    }

    /// Fixes its width, padding included.
    pub fn width(&self, width: f32) -> Self {
        self.set(|node| node.shape.size[0] = Some(length(width)))
    }

    /// Fixes its height, padding included.
    pub fn height(&self, height: f32) -> Self {
        self.set(|node| node.shape.size[1] = Some(length(height)))
    }

    /// Fixes its width and its height.
    pub fn size(&self, width: f32, height: f32) -> Self {
        self.width(width).height(height)
    }

    /// Gives it a part of the spare room along its parent, in proportion to `weight`.
    pub fn grow(&self, weight: f32) -> Self {
        self.set(|node| node.shape.grow = length(weight))
    }

    /// Sets the room inside its left and right edges, and inside its top and bottom.
    pub fn padding(&self, x: f32, y: f32) -> Self {
        self.set(|node| node.shape.padding = Vec2::new(length(x), length(y)))
    }

    /// Sets the room between its children.
    pub fn gap(&self, gap: f32) -> Self {
        self.set_body(|node| node.shape.gap = length(gap))
    }

    /// Places its children across its direction, or a text's lines. At first a column stretches
    /// them and a row centres them.
    pub fn align(&self, align: Align) -> Self {
        self.set_body(|node| node.shape.align = Some(align))
    }

    /// Colours its text and its children's, a bar's filled part, or an image.
    pub fn color(&self, color: impl Into<Color>) -> Self {
        self.set(|node| node.look.color = Some(color.into()))
    }

    /// Sets its background.
    pub fn fill(&self, color: impl Into<Color>) -> Self {
        self.set(|node| node.look.fill = Some(color.into()))
    }

    /// Sets the line inside its edge.
    pub fn border(&self, width: f32, color: impl Into<Color>) -> Self {
        self.set(|node| node.look.border = Some((length(width), color.into())))
    }

    /// Rounds its corners. A large radius makes a pill or a disc.
    pub fn radius(&self, radius: f32) -> Self {
        self.set(|node| node.look.radius = Some(length(radius)))
    }

    /// Sets how far its shadow spreads. Text with no background behind it has one at first.
    pub fn shadow(&self, spread: f32) -> Self {
        self.set(|node| node.look.shadow = Some(length(spread)))
    }

    /// Fades it and its children, from 0 for unseen to 1.
    pub fn opacity(&self, opacity: f32) -> Self {
        self.set(|node| node.look.opacity = Some(share(opacity)))
    }

    /// Sets the height of an em for its text and its children's.
    pub fn text_size(&self, size: f32) -> Self {
        self.set(|node| node.lettering.size = Some(length(size).max(1.0)))
    }

    /// Makes its text and its children's bold.
    pub fn bold(&self) -> Self {
        self.set(|node| node.lettering.is_bold = true)
    }

    /// Tries this font before the theme's, for its text and its children's.
    pub fn font(&self, font: &Font) -> Self {
        self.set(|node| node.lettering.font = Some(font.clone()))
    }

    /// Shows only this part of an image, in texels from its upper left: an icon of a sheet.
    pub fn region(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        self.set_picture(|picture| {
            let whole = UVec2::new(picture.image.width(), picture.image.height());
            picture.corner = UVec2::from(corner).min(whole - 1);
            picture.size = UVec2::from(size).clamp(UVec2::ONE, whole - picture.corner);
        })
    }

    /// Keeps an enlarged image's texels square, for pixel art.
    pub fn pixelated(&self) -> Self {
        self.set_picture(|picture| picture.is_pixelated = true)
    }

    fn set_picture(&self, change: impl FnOnce(&mut Picture)) -> Self {
        self.set(|node| {
            if let Content::Picture(picture) = &mut node.content {
                change(picture);
            }
        })
    }
}
