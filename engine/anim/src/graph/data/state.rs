//! What a state plays, and at what pace.

use super::{Unknown, is_default, is_one, names, one};
use serde::{Deserialize, Serialize};

/// A clip, a blend of clips, or nothing, which lets the layers below show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// Unique in the layer.
    pub name: String,
    /// One clip, or variants of which each entry draws one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clips: Vec<String>,
    /// The one or two parameters that weigh `points`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: Vec<String>,
    /// The time constant, in seconds, with which the blend follows its parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smoothing: f32,
    /// Whether it stops on its last frame instead of looping.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    /// Multiplies the pace. A negative rate plays in reverse, and 0 holds the pose at `start`.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub rate: f32,
    /// A parameter that multiplies the rate.
    pub rate_parameter: Option<String>,
    /// Where it begins, from 0 to 1. By default the beginning or, in reverse, the end.
    pub start: Option<f32>,
    /// Whether it begins at a seeded random place, so that a crowd does not move in unison.
    #[serde(default, skip_serializing_if = "is_default")]
    pub random_start: bool,
    /// Whether its pace follows the `speed` parameter, in step with the layer's other gaits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gait: bool,
    /// The ground speed of a gait's `clips`, in the model's units a second. Measured by default.
    pub speed: Option<f32>,
    /// What is taken out of the pose and given to the owner of the position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub root_motion: RootMode,
    /// In an additive layer, the clip whose first frame adds nothing. By default each clip's own.
    pub reference: Option<String>,
    /// Whether only a reset leaves it. In the first layer it also fades out the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terminal: bool,
    /// Where an editor draws it. It has no effect on play.
    pub position: Option<[i32; 2]>,
    /// The clips of a blend.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Vec<Point>,
    #[serde(flatten)]
    pub(in crate::graph) unknown: Unknown,
}

impl State {
    /// Plays nothing.
    pub fn empty(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            clips: Vec::new(),
            blend: Vec::new(),
            smoothing: 0.0,
            once: false,
            rate: 1.0,
            rate_parameter: None,
            start: None,
            random_start: false,
            gait: false,
            speed: None,
            root_motion: RootMode::Off,
            reference: None,
            terminal: false,
            position: None,
            points: Vec::new(),
            unknown: Unknown::new(),
        }
    }

    /// Loops a clip.
    pub fn clip(name: impl Into<String>, clip: impl Into<String>) -> Self {
        Self::variants(name, [clip])
    }

    /// Loops one of these clips, drawn on each entry.
    pub fn variants(name: impl Into<String>, clips: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { clips: names(clips), ..Self::empty(name) }
    }

    /// Blends clips by one parameter or by two.
    pub fn blend(
        name: impl Into<String>,
        parameters: impl IntoIterator<Item: Into<String>>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self { blend: names(parameters), points: points.into_iter().collect(), ..Self::empty(name) }
    }

    setters!(
        smoothing: f32, once: bool, rate: f32, start: f32, random_start: bool, gait: bool,
        speed: f32, root_motion: RootMode, terminal: bool;
        rate_parameter, reference
    );
}

/// A clip's place in a blend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// The clip's name.
    pub clip: String,
    /// A value for each parameter. In a gait it defaults to the clip's ground speed or, with two
    /// parameters, to its velocity to the right and forward.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<f32>,
    /// In a gait, the clip's ground speed in the model's units a second. Measured by default.
    pub speed: Option<f32>,
    /// The place in the clip, from 0 to 1, at which the blend's cycle begins. In a gait it defaults
    /// to the middle of the left foot's stance.
    pub offset: Option<f32>,
    /// Whether it loops at its own pace, out of step with the others, as clips of speed 0 do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own_pace: bool,
    #[serde(flatten)]
    pub(in crate::graph) unknown: Unknown,
}

impl Point {
    /// A clip with no place yet.
    pub fn new(clip: impl Into<String>) -> Self {
        let (clip, unknown) = (clip.into(), Unknown::new());
        Self { clip, at: Vec::new(), speed: None, offset: None, own_pace: false, unknown }
    }

    setters!(at: impl Into<Vec<f32>>, speed: f32, offset: f32, own_pace: bool;);
}

impl From<&str> for Point {
    fn from(clip: &str) -> Self {
        Self::new(clip)
    }
}

/// Which part of the root joint's motion a state hands over. Height always stays in the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RootMode {
    /// None.
    #[default]
    Off,
    /// Its travel over the ground.
    Travel,
    /// Its travel, and its turn about +Y.
    TravelAndTurn,
}
