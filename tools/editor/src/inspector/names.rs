//! What the inspector calls the parts of a frame, and which of them are the editor's own.

use bunraku::{
    gpu::{ImageDesc, Part},
    graph::{Mention, Outline, OutlinedPass, Tap},
};

pub(super) fn title(mention: Mention) -> String {
    match mention.nth {
        0 => mention.name.into(),
        nth => format!("{} {}", mention.name, nth + 1),
    }
}

pub(super) fn describe(image: &ImageDesc) -> String {
    let [width, height, depth] = image.mip_extent(0);
    let mut text = format!("{width}×{height}");
    if depth > 1 {
        text += &format!("×{depth}");
    }
    for (count, word) in [(image.layer_count(), "layers"), (image.mip_count(), "mips")] {
        if count > 1 {
            text += &format!(", {count} {word}");
        }
    }
    text
}

pub(super) fn is_editors(name: &str) -> bool {
    name.starts_with("editor") || name == Tap::NAME
}

pub(super) fn is_editors_pass(pass: &OutlinedPass, outline: &Outline) -> bool {
    let mut used = pass.reads.iter().chain(&pass.writes);
    used.any(|(resource, _)| is_editors(outline.resources[*resource].mention.name))
}

/// The game's passes that write a resource, each with the part that it writes. One that comes with
/// its contents has its first reader instead.
pub(super) fn makers(resource: usize, outline: &Outline) -> Vec<(Mention, Part)> {
    let users = |writes: bool| {
        let passes = outline.passes.iter().filter(|pass| !is_editors_pass(pass, outline));
        passes.filter_map(move |pass| {
            let uses = if writes { &pass.writes } else { &pass.reads };
            Some((pass.mention, uses.iter().find(|(used, _)| *used == resource)?.1))
        })
    };
    let writers = Vec::from_iter(users(true));
    if writers.is_empty() { users(false).take(1).collect() } else { writers }
}
