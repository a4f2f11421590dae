//! Lines around the silhouettes of models.

mod passes;

use crate::stepped::lineage;
use bunraku::prelude::*;

/// Draws a line around its entity's model and the models of all its descendants, taken together.
/// A descendant with an outline of its own keeps that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Linear colour and alpha. Colours above 1 glow, and an alpha of 0 costs nothing.
    pub color: Vec4,
    /// In pixels of the finished picture, up to 32, at any distance.
    pub width: f32,
    /// Whether it also goes around the parts that are hidden.
    pub shows_through_walls: bool,
}

impl Outline {
    /// An outline of what the camera sees.
    pub fn new(color: Vec4, width: f32) -> Self {
        Self { color, width, shows_through_walls: false }
    }

    /// Sets [`Self::shows_through_walls`].
    #[must_use]
    pub fn through_walls(self) -> Self {
        Self { shows_through_walls: true, ..self }
    }
}

/// Draws every [`Outline`], through the models' marks. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlines;

struct OutlineSettings {
    scale: f32,
}

impl Section for OutlineSettings {
    const NAME: &str = "outlines";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::number("scale", &mut self.scale, 0.0..=8.0).about("Multiplies their widths")]
    }
}

impl Module for Outlines {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<OutlineSettings>().is_some() {
            return Ok(());
        }
        app.context.settings.add(OutlineSettings { scale: 1.0 })?;
        app.context.assets.prepare_marks();
        let mut chosen = Chosen::default();
        let mark = move |game: &Context| {
            chosen.mark(game, |_| 0);
            chosen.choose(game);
            chosen.mark(game, |index| index + 1);
        };
        let system = System::new("mark outlined models", mark).reads::<Outline>().reads::<Parent>();
        app.add_system(Stage::Attach, system.writes::<ModelInstance>());
        app.add_render_feature::<passes::OutlinePasses>();
        Ok(())
    }
}

/// What a frame outlines.
#[derive(Default)]
struct Chosen {
    /// In the order of the entities. A mark is 1 + an index here.
    outlines: Vec<(Entity, Outline)>,
    /// Each entity that has an outline or lies within one, and its index.
    members: Vec<(Entity, u16)>,
}

impl Chosen {
    fn choose(&mut self, game: &Context) {
        let (Self { outlines, members }, world) = (self, &game.world);
        outlines.clear();
        members.clear();
        let scale = game.settings.get::<OutlineSettings>().scale;
        for (entity, outline) in &mut world.query::<(Entity, &Outline)>() {
            if outline.color.w > 0.0 && outline.width * scale > 0.0 {
                outlines.push((entity, Outline { width: outline.width * scale, ..*outline }));
            }
        }
        if outlines.is_empty() {
            return;
        }
        outlines.sort_unstable_by_key(|(entity, _)| *entity);
        outlines.truncate(u16::MAX.into());

        members
            .extend(outlines.iter().zip(0..u16::MAX).map(|((entity, _), index)| (*entity, index)));
        let index_of = |link: Parent| outlines.binary_search_by_key(&link.entity, |it| it.0).ok();
        for child in &mut world.query::<Entity>().with::<(&Parent, &ModelInstance)>() {
            members.extend(
                lineage(world, child).find_map(index_of).map(|index| (child, index as u16)),
            );
        }
    }

    fn mark(&self, game: &Context, mark: fn(u16) -> u16) {
        for (entity, index) in &self.members {
            if let Ok(mut model) = game.world.get::<&mut ModelInstance>(*entity) {
                model.set_mark(mark(*index));
            }
        }
    }
}
