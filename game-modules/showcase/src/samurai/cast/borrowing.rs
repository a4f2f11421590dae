//! Puts a file's clips in place of the samurai's.

use super::blame;
use super::poser::{Poser, frames};
use super::settings::{BUILT_IN, CLIPS, CastSettings};
use bunraku::anim::graph::Role;
use bunraku::anim::humanoid::Bone;
use bunraku::anim::{Clip, ClipBuilder, Interpolation::Linear};
use bunraku::prelude::*;

/// What else a clip may be called, the best first: words that its name must all hold.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("crouch", &["crouch idle"]),
    ("kick", &["kick"]),
    ("slash", &["slash", "sword attack", "melee attack slice"]),
    ("slide_cut", &["slide cut", "slide attack"]),
];

/// One of the samurai's clips that the file has supplied.
pub(super) struct Borrowed {
    pub(super) name: &'static str,
    /// If the setting says when it hits.
    pub(super) hit_at: Option<f32>,
}

/// The model with the clips of `cast.clips`, under the samurai's names.
pub(super) fn borrow(game: &Context, mut model: Model) -> Result<(Model, Vec<Borrowed>)> {
    let CastSettings { clips: path, choices, .. } = game.settings.get();
    if path.is_empty() {
        return Ok((model, Vec::new()));
    }
    let file = game.assets.load_model(path).wait().map_err(|it| blame("clips", &it))?;
    let (mut clips, mut borrowed) = (Vec::new(), Vec::new());
    // The file's names must not push out the model's.
    let mut scratch = model.clone();
    for (name, choice) in CLIPS.into_iter().zip(choices).filter(|it| it.1 != BUILT_IN) {
        let (choice, hit_at) = match choice.rsplit_once('@').map(|it| (it.0, it.1.parse().ok())) {
            Some((clip, Some(seconds))) => (clip, Some(seconds)),
            _ => (choice.as_str(), None),
        };
        let chosen = if choice.is_empty() { find(&file, name) } else { Some(choice) };
        let Some(chosen) = chosen else { continue };
        let key = if choice.is_empty() { "clips" } else { name };
        scratch = scratch.with_clip_from(&file, chosen).map_err(|it| blame(key, &it))?;
        log::info!("{name} is {chosen:?} of {path}");
        clips.push(on_the_spot(&model, &scratch.clips()[0], name)?);
        borrowed.push(Borrowed { name, hit_at });
    }
    if clips.is_empty() && choices.iter().all(String::is_empty) {
        let names: Vec<_> = file.clips().iter().map(Clip::name).take(20).collect();
        let repair = match names.first() {
            Some(first) => format!("choose among {names:?}, as with cast.walk={first}"),
            None => "name a file that has clips".into(),
        };
        return Err(blame(
            "clips",
            &format!("{path} has no clip that is named like the samurai's; {repair}"),
        ));
    }
    model = model.with_clips(clips);
    Ok((model, borrowed))
}

/// The file's clip that is named most like one of the samurai's.
fn find<'a>(file: &'a Model, name: &str) -> Option<&'a str> {
    let names = || file.clips().iter().map(Clip::name);
    let role = [("idle", Role::Idle), ("walk", Role::Walk), ("run", Role::Run)];
    let by_role = || role.iter().find(|it| it.0 == name)?.1.find(names()).first().copied();
    let holding = |words: &&str| {
        let holds = |name: &&str| words.split(' ').all(|word| name.to_lowercase().contains(word));
        names().filter(holds).min_by_key(|it| it.len())
    };
    let by_words = || SYNONYMS.iter().find(|it| it.0 == name)?.1.iter().find_map(holding);
    names().find(|it| it.eq_ignore_ascii_case(name)).or_else(by_role).or_else(by_words)
}

/// The clip under another name and without its travel, since the controller moves the body. The
/// hips keep their sway and their bob.
fn on_the_spot(model: &Model, clip: &Clip, name: &str) -> Result<Clip> {
    let (skeleton, times, mut body) = (model.skeleton(), frames(clip), Poser::new(model));
    let (root, hips) = (body.humanoid.joint(Bone::Root), body.joint(Bone::Hips));
    let home = body.place(Bone::Hips);
    let pose_at = |body: &mut Poser<'_>, time| {
        clip.sample(time, &mut body.local);
        if let Some(root) = root {
            let still = body.local.joint(root).with_translation(skeleton.rest(root).translation);
            body.local.set_joint(root, still);
        }
        body.resolve().place(Bone::Hips)
    };
    let ends = [0.0, clip.duration()].map(|time| (pose_at(&mut body, time) - home).with_y(0.0));
    let pose = |&time: &f32| {
        let place =
            pose_at(&mut body, time) - ends[0].lerp(ends[1], time / clip.duration().max(1e-6));
        let parent = skeleton.parent(hips).map(|it| body.posed.joint(it).inverse());
        let place = parent.map_or(place, |it| it.transform_point3(place));
        body.local.set_joint(hips, body.local.joint(hips).with_translation(place));
        body.local.clone()
    };
    let poses: Vec<_> = times.iter().map(pose).collect();

    let mut builder = ClipBuilder::new(name);
    for joint in (0..skeleton.joint_count()).filter(|it| clip.animates(*it) || *it == hips) {
        let keys = || poses.iter().map(|it| it.joint(joint));
        builder.translation(
            joint,
            Linear,
            times.clone(),
            keys().map(|it| it.translation).collect(),
        );
        builder.rotation(joint, Linear, times.clone(), keys().map(|it| it.rotation).collect());
    }
    builder.build(skeleton).map_err(|it| blame(name, &it))
}
