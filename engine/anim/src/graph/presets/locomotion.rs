//! The layer that follows a character's movement.

use crate::graph::data::setters;
use crate::graph::{Comparison, Condition, Layer, OneShot, Point, RootMode, State, Transition};

/// Vertical speeds under this are steps and slopes, not jumps or falls.
const LEAP_SPEED: f32 = 0.5;
/// The seconds that taking off and landing fade over.
const QUICK_FADE: f32 = 0.08;
/// The time constant of the blends, which keeps a sudden stop from snapping the pose.
const SMOOTHING: f32 = 0.04;

/// Two thresholds, so that a value that hovers near one does not flicker between states.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// A state is entered above this.
    pub enter: f32,
    /// It is left below this, which is lower.
    pub leave: f32,
}

/// Builds the layer `base` from the clips that a rig has; all but the idle are optional.
///
/// Its states are `move` (idle and forward gaits), `backward`, `strafe_left`, `strafe_right`,
/// `turn`, `crouch`, `jump`, `air` and `land`, and the one-shots. The last three play the clips set
/// by the methods of their names.
///
/// | Setting | Default | Meaning |
/// |---|---|---|
/// | `fade` | 0.2 | The seconds of most transitions. |
/// | `moving_gate` | 0.15, 0.05 | On `speed`. |
/// | `strafe_gate` | 0.75, 0.6 | On the size of `direction`. |
/// | `backward_gate` | 0.5, 0.35 | On `facing`, negated. |
/// | `turn_gate` | 0.8, 0.4 | On the size of `turn_rate`. |
/// | `full_turn_rate` | 2.5 | The `turn_rate` at which a turn clip has all the weight. |
#[derive(Clone, Debug)]
pub struct Locomotion {
    idle: String,
    gaits: Vec<Point>,
    backward: Option<Point>,
    strafes: Option<[Point; 2]>,
    turns: Option<[String; 2]>,
    crouch: Option<(String, Option<Point>)>,
    jump: Option<String>,
    air: Option<String>,
    land: Option<String>,
    one_shots: Vec<OneShot>,
    fade: f32,
    root_motion: RootMode,
    moving_gate: Gate,
    strafe_gate: Gate,
    backward_gate: Gate,
    turn_gate: Gate,
    full_turn_rate: f32,
}

impl Locomotion {
    /// Only stands.
    pub fn new(idle: impl Into<String>) -> Self {
        Self {
            idle: idle.into(),
            gaits: Vec::new(),
            backward: None,
            strafes: None,
            turns: None,
            crouch: None,
            jump: None,
            air: None,
            land: None,
            one_shots: Vec::new(),
            fade: 0.2,
            root_motion: RootMode::Off,
            moving_gate: Gate { enter: 0.15, leave: 0.05 },
            strafe_gate: Gate { enter: 0.75, leave: 0.6 },
            backward_gate: Gate { enter: 0.5, leave: 0.35 },
            turn_gate: Gate { enter: 0.8, leave: 0.4 },
            full_turn_rate: 2.5,
        }
    }

    /// Adds a forward gait, slowest first: a walk, a run, a sprint. Pass a clip's name to have its
    /// speed measured, or a [`Point`] to author it.
    #[must_use]
    pub fn gait(mut self, gait: impl Into<Point>) -> Self {
        self.gaits.push(gait.into());
        self
    }

    /// Sets the gait for moving backward.
    #[must_use]
    pub fn backward(self, gait: impl Into<Point>) -> Self {
        Self { backward: Some(gait.into()), ..self }
    }

    /// Sets the gaits for moving sideways.
    #[must_use]
    pub fn strafes(self, left: impl Into<Point>, right: impl Into<Point>) -> Self {
        Self { strafes: Some([left.into(), right.into()]), ..self }
    }

    /// Sets the clips for turning on the spot. Without them, the first gait steps round.
    #[must_use]
    pub fn turns(self, left: impl Into<String>, right: impl Into<String>) -> Self {
        Self { turns: Some([left.into(), right.into()]), ..self }
    }

    /// Sets the idle and the gait for crouching.
    #[must_use]
    pub fn crouch(self, idle: impl Into<String>, gait: Option<Point>) -> Self {
        Self { crouch: Some((idle.into(), gait)), ..self }
    }

    /// Adds a one-shot, ranked below those before it.
    #[must_use]
    pub fn one_shot(mut self, shot: OneShot) -> Self {
        self.one_shots.push(shot);
        self
    }

    setters!(
        fade: f32, root_motion: RootMode, moving_gate: Gate, strafe_gate: Gate, backward_gate: Gate,
        turn_gate: Gate, full_turn_rate: f32;
        jump, air, land
    );

    fn gait_state(&self, name: &str, idle: &str, gaits: impl IntoIterator<Item = Point>) -> State {
        let points = [Point::new(idle).speed(0.0)].into_iter().chain(gaits);
        State::blend(name, ["speed"], points)
            .gait(true)
            .smoothing(SMOOTHING)
            .root_motion(self.root_motion)
    }

    /// Each state but `move`, with all that enters it and each thing that leaves it.
    fn stances(&self) -> Vec<(State, Vec<Condition>, Vec<Condition>)> {
        let (above, below) = (Condition::above, Condition::below);
        let (moving, stopped) =
            (above("speed", self.moving_gate.enter), below("speed", self.moving_gate.leave));
        let mut stances = Vec::new();
        if let Some((idle, gait)) = &self.crouch {
            let state = self.gait_state("crouch", idle, gait.clone());
            stances.push((
                state,
                vec![Condition::on("crouched")],
                vec![Condition::off("crouched")],
            ));
        }
        let not_backward = above("facing", -self.backward_gate.leave);
        if let Some(gait) = &self.backward {
            let enter = vec![moving.clone(), below("facing", -self.backward_gate.enter)];
            let state = self.gait_state("backward", &self.idle, [gait.clone()]);
            stances.push((state, enter, vec![stopped.clone(), not_backward.clone()]));
        }
        if let Some([left, right]) = &self.strafes {
            let Gate { enter, leave } = self.strafe_gate;
            for (name, gait, enter, leave) in [
                ("strafe_left", left, below("direction", -enter), above("direction", -leave)),
                ("strafe_right", right, above("direction", enter), below("direction", leave)),
            ] {
                let mut enter = vec![moving.clone(), enter];
                enter.extend(self.backward.is_some().then(|| not_backward.clone()));
                stances.push((
                    self.gait_state(name, &self.idle, [gait.clone()]),
                    enter,
                    vec![stopped.clone(), leave],
                ));
            }
        }
        if let Some(state) = self.turn_state() {
            let enter = vec![stopped, above("turn_rate", self.turn_gate.enter).absolute(true)];
            stances.push((
                state,
                enter,
                vec![moving, below("turn_rate", self.turn_gate.leave).absolute(true)],
            ));
        }
        stances
    }

    fn turn_state(&self) -> Option<State> {
        // A walk that travels cannot step round on the spot.
        let pivot = self.gaits.first().filter(|_| self.root_motion == RootMode::Off);
        let pivot = pivot.map(|gait| [gait.clip.clone(), gait.clip.clone()]);
        let [left, right] = self.turns.clone().or(pivot)?;
        let points = [
            Point::new(right).at([-self.full_turn_rate]),
            Point::new(&self.idle).at([0.0]).own_pace(true),
            Point::new(left).at([self.full_turn_rate]),
        ];
        Some(
            State::blend("turn", ["turn_rate"], points)
                .smoothing(SMOOTHING)
                .root_motion(self.root_motion),
        )
    }

    /// The transitions into stances rank above those back to `move`, so a change takes one step.
    fn add_stances(&self, mut layer: Layer) -> Layer {
        let stances = self.stances();
        let names = || ["move"].into_iter().chain(stances.iter().map(|(state, ..)| &*state.name));
        for (state, enter, _) in &stances {
            let others = names().filter(|name| ![&*state.name, "crouch"].contains(name));
            let entry = Transition::to(&state.name).from(others).duration(self.fade);
            layer = layer.transition(enter.iter().cloned().fold(entry, Transition::when));
        }
        for (state, _, leave) in stances {
            let exit = Transition::to("move").from([&state.name]).duration(self.fade);
            layer
                .transitions
                .extend(leave.into_iter().map(|condition| exit.clone().when(condition)));
            layer.states.push(state);
        }
        layer
    }

    /// Rising takes off from any state, so a jump at the instant of landing is still seen.
    fn add_leaps(&self, mut layer: Layer) -> Layer {
        let once =
            |name, clip: &Option<String>| clip.as_ref().map(|it| State::clip(name, it).once(true));
        let air = self.air.as_ref().map(|clip| State::clip("air", clip));
        let aloft: Vec<_> = once("jump", &self.jump).into_iter().chain(air).collect();
        let (Some(rise), Some(fall)) = (aloft.first(), aloft.last()) else { return layer };
        layer.states.extend(once("land", &self.land));
        let grounded = || layer.states.iter().map(|state| &state.name);
        let leap = |to: &State, speed| {
            Transition::to(&to.name).when(Condition::off("grounded")).when(speed)
        };
        let not_rising = Condition::new("vertical_speed", Comparison::AtMost, 0.0);
        let falling = aloft.get(1).map(|air| &air.name);
        let landing = Transition::to(if self.land.is_some() { "land" } else { "move" });
        let mut leaps = vec![
            leap(rise, Condition::above("vertical_speed", LEAP_SPEED))
                .from(grounded().chain(falling))
                .duration(QUICK_FADE),
            leap(fall, Condition::below("vertical_speed", -LEAP_SPEED))
                .from(grounded())
                .duration(self.fade),
            landing
                .from(aloft.iter().map(|it| &it.name))
                .when(Condition::on("grounded"))
                .duration(QUICK_FADE),
        ];
        leaps.extend(falling.map(|_| leap(fall, not_rising).from(["jump"]).duration(self.fade)));
        if self.land.is_some() {
            let recover = Transition::to("move").from(["land"]).duration(self.fade);
            let moving = Condition::above("speed", self.moving_gate.enter);
            leaps.extend([recover.clone().exit_time(0.8), recover.exit_time(0.1).when(moving)]);
        }
        layer.transitions.splice(..0, leaps);
        layer.states.extend(aloft);
        layer
    }
}

impl From<Locomotion> for Layer {
    fn from(locomotion: Locomotion) -> Self {
        let forward = locomotion.gait_state("move", &locomotion.idle, locomotion.gaits.clone());
        let layer = locomotion.add_stances(Self::new("base").state(forward.random_start(true)));
        let layer = locomotion.add_leaps(layer);
        locomotion.one_shots.into_iter().fold(layer, Self::one_shot)
    }
}
