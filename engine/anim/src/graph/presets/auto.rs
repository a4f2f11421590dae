//! Finds what clips are for from their names.

use crate::graph::fault::Faults;
use crate::graph::{Graph, GraphError, Locomotion, OneShot, Point};

/// Words that say nothing about a clip's role. Numbers and the letters a to e are such too.
const FILLER: [&str; 12] = [
    "loop", "cycle", "anim", "fwd", "forward", "forwards", "in", "place", "inplace", "standard",
    "mm", "mf",
];

/// What a clip is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Standing still.
    Idle,
    /// The slowest forward gait.
    Walk,
    /// A run or a jog.
    Run,
    /// The fastest forward gait.
    Sprint,
    /// A backward gait.
    Backward,
    /// A gait to the left.
    StrafeLeft,
    /// A gait to the right.
    StrafeRight,
    /// A left turn on the spot.
    TurnLeft,
    /// A right turn on the spot.
    TurnRight,
    /// Crouching still.
    CrouchIdle,
    /// A crouched forward gait.
    CrouchWalk,
    /// Leaving the ground; not a whole jump.
    Jump,
    /// The loop between leaving the ground and landing.
    Air,
    /// Landing.
    Land,
    /// Dying; not the pose after it.
    Death,
    /// Flinching from a blow.
    Hit,
    /// A blow or a shot.
    Attack,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::Sprint,
        Self::Backward,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::TurnLeft,
        Self::TurnRight,
        Self::CrouchIdle,
        Self::CrouchWalk,
        Self::Jump,
        Self::Air,
        Self::Land,
        Self::Death,
        Self::Hit,
        Self::Attack,
    ];

    /// Its key in [`Graph::roles`], such as `strafe_left`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Sprint => "sprint",
            Self::Backward => "backward",
            Self::StrafeLeft => "strafe_left",
            Self::StrafeRight => "strafe_right",
            Self::TurnLeft => "turn_left",
            Self::TurnRight => "turn_right",
            Self::CrouchIdle => "crouch_idle",
            Self::CrouchWalk => "crouch_walk",
            Self::Jump => "jump",
            Self::Air => "air",
            Self::Land => "land",
            Self::Death => "death",
            Self::Hit => "hit",
            Self::Attack => "attack",
        }
    }

    /// The clips whose names say that they have this role, the best first.
    ///
    /// Every word of a name must fit, so `Walking_A` is a walk, but `Walking_Backwards` is not, and
    /// `Sit_Chair_Idle` is no idle. Attacks are those with the same weapon as the first.
    pub fn find<'a>(self, clips: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        match self {
            Self::Attack => attacks(without_owner(clips)),
            _ => named_like(self.phrases(), clips),
        }
    }

    fn phrases(self) -> &'static str {
        match self {
            Self::Idle => "idle, stand idle, breathing idle, unarmed idle, stand",
            Self::Walk => "walk",
            Self::Run => "run, jog, gallop",
            Self::Sprint => "sprint, fast run",
            Self::Backward => "walk back, run back, jog back, back",
            Self::StrafeLeft => {
                "strafe left, walk strafe left, run strafe left, walk left, run left, jog left"
            }
            Self::StrafeRight => {
                "strafe right, walk strafe right, run strafe right, walk right, run right, jog right"
            }
            Self::TurnLeft => "turn left",
            Self::TurnRight => "turn right",
            Self::CrouchIdle => "crouch idle",
            Self::CrouchWalk => "crouch walk, crouch fwd, crouch forward",
            Self::Jump => "jump start, jump up, jump takeoff, takeoff",
            Self::Air => "jump loop, jump idle, jump air, fall idle, fall loop, air",
            Self::Land => "jump land, jump end, land",
            Self::Death => "death, die",
            Self::Hit => "hit, hit react, hit chest, hit head, get hit, hurt",
            Self::Attack => "attack",
        }
    }
}

impl Graph {
    /// A [`Locomotion`] layer, with the one-shots `death`, `hit` and `attack`, for those of its roles
    /// that these clip names fill.
    ///
    /// # Errors
    /// If none is an idle: no other clip is played in its place.
    pub fn auto<'a>(clips: impl IntoIterator<Item = &'a str>) -> Result<Self, GraphError> {
        let clips: Vec<_> = clips.into_iter().collect();
        Self::from_roles(|role| role.find(clips.iter().copied()))
    }

    /// The graph that plays for a rig with these clips: `auto` and `roles` are written out as its
    /// first layer.
    ///
    /// # Errors
    /// If a role names a clip that is not there, or none is an idle.
    pub fn expanded<'a>(
        &self,
        clips: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, GraphError> {
        let mut graph = self.clone();
        if !std::mem::take(&mut graph.auto) {
            return Ok(graph);
        }
        let (clips, roles): (Vec<_>, _) = (clips.into_iter().collect(), &self.roles);
        let mut faults = Faults::default();
        for role in Role::ALL.iter().map(|role| role.name()) {
            let chosen = graph.roles.remove(role).unwrap_or_default();
            for clip in chosen.iter().filter(|clip| !clips.contains(&clip.as_str())) {
                faults.missing(format!("roles.{role}"), "clip", clip, clips.iter().copied());
            }
        }
        if faults.has_errors() {
            return Err(faults.into_error());
        }
        let base = Self::from_roles(|role| match roles.get(role.name()) {
            Some(chosen) => chosen.iter().map(String::as_str).collect(),
            None => role.find(clips.iter().copied()),
        })?;
        graph.layers.splice(..0, base.layers);
        Ok(graph)
    }

    fn from_roles<'a>(clips_of: impl Fn(Role) -> Vec<&'a str>) -> Result<Self, GraphError> {
        let all = |role| Some(clips_of(role)).filter(|it| !it.is_empty());
        let best = |role| all(role).map(|found| found[0]);
        let idle = best(Role::Idle).ok_or_else(|| {
            let repair = "name one \"idle\", or write a graph that gives `roles.idle` a clip";
            GraphError::new("auto", "no clip is named like an idle", repair)
        })?;
        let gaits = [Role::Walk, Role::Run, Role::Sprint].into_iter().filter_map(best);
        let mut it = gaits.fold(Locomotion::new(idle), Locomotion::gait);
        it = best(Role::Backward).into_iter().fold(it, Locomotion::backward);
        if let Some((left, right)) = best(Role::StrafeLeft).zip(best(Role::StrafeRight)) {
            it = it.strafes(left, right);
        }
        if let Some((left, right)) = best(Role::TurnLeft).zip(best(Role::TurnRight)) {
            it = it.turns(left, right);
        }
        if let Some(idle) = best(Role::CrouchIdle) {
            it = it.crouch(idle, best(Role::CrouchWalk).map(Point::new));
        }
        it = best(Role::Jump).into_iter().fold(it, Locomotion::jump);
        it = best(Role::Air).into_iter().fold(it, Locomotion::air);
        it = best(Role::Land).into_iter().fold(it, Locomotion::land);
        let one_shots = [
            all(Role::Death).map(OneShot::death),
            all(Role::Hit).map(|clips| OneShot::new("hit", clips)),
            all(Role::Attack).map(|clips| OneShot::new("attack", clips)),
        ];
        Ok(Self::new().layer(one_shots.into_iter().flatten().fold(it, Locomotion::one_shot)))
    }
}

/// The clips whose names say one of these comma-separated phrases, in the order of the phrases.
pub(crate) fn named_like<'a>(
    phrases: &str,
    clips: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let rank = |words: &[String]| phrases.split(", ").position(|phrase| says(words, phrase));
    let named = without_owner(clips);
    let mut found: Vec<_> =
        named.filter_map(|(clip, words)| Some((rank(&words)?, words.len(), clip))).collect();
    found.sort_by_key(|(rank, length, _)| (*rank, *length));
    found.into_iter().map(|(.., clip)| clip).collect()
}

/// Each clip with its words, less a first word that three or more clips all have, as in
/// `Spider_Idle`, unless it has a meaning.
fn without_owner<'a>(
    clips: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = (&'a str, Vec<String>)> {
    let mut named: Vec<_> = clips.into_iter().map(|clip| (clip, stems(clip))).collect();
    const MODES: [&str; 8] = ["idle", "walk", "run", "jump", "crouch", "sit", "swim", "attack"];
    let owner = named
        .first()
        .and_then(|(_, words)| words.first())
        .filter(|it| !MODES.contains(&it.as_str()));
    if owner.is_some() && named.len() >= 3 && named.iter().all(|(_, words)| words.first() == owner)
    {
        named.iter_mut().for_each(|(_, words)| drop(words.remove(0)));
    }
    named.into_iter()
}

/// Whether `words` are those of `phrase`, in any order, and filler.
fn says(words: &[String], phrase: &str) -> bool {
    let is_filler = |word: &str| {
        FILLER.contains(&word) || matches!(word.as_bytes(), [b'a'..=b'e'] | [b'0'..=b'9', ..])
    };
    phrase.split(' ').all(|wanted| words.iter().any(|word| word == wanted))
        && words
            .iter()
            .all(|word| is_filler(word) || phrase.split(' ').any(|wanted| word == wanted))
}

/// The words before "attack" name the weapon.
fn attacks<'a>(named: impl Iterator<Item = (&'a str, Vec<String>)>) -> Vec<&'a str> {
    const OTHER_USES: [&str; 8] = ["rm", "root", "block", "idle", "pose", "loop", "jump", "hit"];
    let (mut weapon, mut found) = (None, Vec::new());
    for (clip, mut words) in
        named.filter(|it| !it.1.iter().any(|word| OTHER_USES.contains(&&**word)))
    {
        if let Some(index) = words.iter().position(|word| word == "attack") {
            words.truncate(index);
            found.extend((*weapon.get_or_insert_with(|| words.clone()) == words).then_some(clip));
        }
    }
    found
}

fn stems(name: &str) -> Vec<String> {
    let stem = |word: String| {
        let stem = match &*word {
            "walking" => "walk",
            "running" => "run",
            "jogging" => "jog",
            "sprinting" => "sprint",
            "strafing" => "strafe",
            "turning" => "turn",
            "standing" => "stand",
            "crouching" | "crouched" => "crouch",
            "jumping" => "jump",
            "falling" => "fall",
            "landing" => "land",
            "dying" => "die",
            "reaction" => "react",
            "backward" | "backwards" | "bwd" => "back",
            "l" => "left",
            "r" => "right",
            _ => return word,
        };
        stem.to_owned()
    };
    words(name).into_iter().map(stem).collect()
}

/// A name's words in lower case, without its scope: `Rig|JumpStart_01` is jump, start and 01.
pub(in crate::graph) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.rsplit([':', '|']).next().unwrap_or(name).chars() {
        let continues = last.is_alphanumeric()
            && last.is_numeric() == letter.is_numeric()
            && !(last.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = letter;
    }
    words
}
