//! The node that maps a tree's animation names to a character's clips.

mod gaits;
mod odometer;
mod selector;
mod setup;
mod turning;

use godot::classes::AnimationMixer;
use godot::meta::Element;
use prowl_world::rig::{Gait, Paces, Playback, Timing};

use self::odometer::Odometer;
use self::selector::{Action, Selector};
use self::setup::Setup;
use self::turning::Turning;
use super::mixer::Mixer;
use super::sound;
use crate::engine::prelude::*;
use crate::world::facing::facing_of;

/// Metres from the body's axis to a foot.
const PIVOT_RADIUS: f32 = 0.16;
/// `NavigationMover3D.MODE_ROOT_MOTION`. The mover uses this module, and so is asked by name.
const ROOT_MOTION: i32 = 2;

/// Plays a character's clips: idle, walk and run by its speed, and whatever its tree asks for.
///
/// Put it anywhere under the character's body. It drives an `AnimationPlayer`, an
/// `AnimationTree` of any shape, or an animated sprite. On a humanoid it measures the speed that the walk
/// and the run were made for and plays them to match, so that the feet do not slide. It takes
/// over the player's `speed_scale` to do so. In 2D it plays the clip for the way that the body faces,
/// such as `walk_left`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct CharacterAnimator {
    /// What plays the clips. If empty, the first one found under the character.
    #[export(node_path = ("AnimationMixer", "AnimatedSprite2D", "AnimatedSprite3D"))]
    mixer: NodePath,
    /// From the names that trees use to this character's clips. A name with no entry plays the
    /// clip of the same name, in any case. An empty clip means "none, and do not warn".
    #[export]
    clips: Dictionary<StringName, StringName>,
    /// From the names that `PlaySound` uses to audio players. A name with no entry plays the
    /// player of the same name under the character. `footstep` is played at each step.
    #[export]
    sounds: Dictionary<StringName, NodePath>,
    /// How long one clip takes to fade into the next.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.18)]
    blend_time: f64,
    /// Animations that stay on their last frame, even if the tree stops, until another is played.
    #[export]
    #[init(val = names(&["death"]))]
    held: PackedStringArray,
    /// How far into the `attack` clip its blow lands. 0 is 7/15 of the way through it.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    blow_time: f64,

    /// Whether `idle`, `walk` and `run` are played by the body's speed.
    #[export_group(name = "Locomotion")]
    #[export]
    #[init(val = true)]
    follow_speed: bool,
    /// The speed that the walk was made for, in metres (in 2D, pixels) a second. 0 measures it.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[var(set)]
    walk_clip_speed: f32,
    /// The speed that the run was made for, in metres (in 2D, pixels) a second. 0 measures it.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[var(set)]
    run_clip_speed: f32,
    /// Animations that give way to the walk while the body moves, so that the feet never skate.
    #[export]
    #[init(val = names(&["search", "door_open", "door_bang"]))]
    standing_only: PackedStringArray,
    /// A parameter of the `AnimationTree` that is given the body's speed, such as
    /// `parameters/Move/blend_position`. If empty, the blends between the gaits are found and set.
    #[export]
    speed_parameter: StringName,

    selector: Selector,
    setup: Option<Setup>,
    /// `None` unless its clips come in several directions.
    turning: Option<Turning>,
    odometer: Option<Odometer>,
    warned: Vec<StringName>,
    base: Base<Node>,
}

number_setters!(CharacterAnimator {
    blend_time: f64,
    blow_time: f64,
    walk_clip_speed: f32,
    run_clip_speed: f32,
});

#[godot_api]
impl CharacterAnimator {
    /// A foot has landed in the walk or the run.
    #[signal]
    fn footstep();

    /// The animation that trees know as `name` has begun. Gaits are not reported.
    #[signal]
    fn animation_started(name: StringName);

    /// That animation has ended, or been stopped or replaced.
    #[signal]
    fn animation_finished(name: StringName);

    /// Plays the animation that trees know as `name`, and then goes back to the gaits. Returns
    /// its length in seconds, or 0 if there is no such clip.
    #[func(gd_self)]
    fn play(mut this: Gd<Self>, name: StringName, #[opt(default = 1.0)] speed: f64) -> f64 {
        if Call::in_scene(&this, "play")
            .and_then(|call| call.number("speed", speed, 0.001..=LARGEST))
            .is_none()
        {
            return 0.0;
        }
        let who = describe(&this);
        let playback = Playback {
            speed,
            ..Playback::default()
        };
        match Self::start(this.clone(), &name, playback) {
            Ok(timing) => return timing.seconds,
            Err(_) if this.bind().warned.contains(&name) => {}
            Err(problem) => {
                this.bind_mut().warned.push(name);
                godot_warn!("{who}: {problem}.");
            }
        }
        0.0
    }

    /// Ends the present animation, even a held one, and goes back to the gaits.
    #[func(gd_self)]
    pub fn stop(this: Gd<Self>) {
        Self::change(this, None);
    }

    /// The name of the present animation, which is `idle`, `walk` or `run` if nothing else.
    #[func]
    fn get_animation(&self) -> StringName {
        self.action_name()
            .unwrap_or_else(|| self.selector.locomotion.gait().name().into())
    }
}

#[godot_api]
impl INode for CharacterAnimator {
    // Scripts write untyped dictionaries, which the generated setters would refuse.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        if property == "clips" {
            retyped(&value).map(|clips| self.clips = clips).is_some()
        } else if property == "sounds" {
            retyped(&value).map(|sounds| self.sounds = sounds).is_some()
        } else {
            false
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => (self.setup, self.odometer) = (None, None),
            NodeNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(mut this: Gd<Self>) -> PackedStringArray {
        let mut animator = this.bind_mut();
        let mixer = animator.find_mixer();
        if animator.setup.is_none() || is_editor_hint() {
            animator.turning = mixer.as_ref().and_then(|mixer| animator.turning_of(mixer));
        }
        animator
            .problems(mixer.as_ref())
            .iter()
            .map(|p| GString::from(&format!("{p}.")))
            .collect()
    }
}

impl CharacterAnimator {
    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        if is_editor_hint() {
            return;
        }
        let Some(mixer) = this.bind_mut().prepare() else {
            return;
        };
        let (finished, step) = this.bind_mut().advance(&mixer, delta);
        Self::show(&mut this, &mixer);
        if let Some(name) = finished {
            emit(&this, "animation_finished", vslice![name]);
        }
        if step && this.is_instance_valid() {
            let player = this.bind().sound("footstep");
            player.map(sound::play);
            emit(&this, "footstep", &[]);
        }
    }

    /// The name of the animation that is playing instead of a gait.
    pub fn action_name(&self) -> Option<StringName> {
        self.selector
            .shown_action()
            .map(|action| action.name.clone())
    }

    /// Seconds until this pass of it ends.
    pub fn time_left(&self) -> Option<f64> {
        self.selector.action().map(Action::time_left)
    }

    /// One whole pass of it.
    pub fn timing(&self) -> Option<Timing> {
        let action = self.selector.action()?;
        Some(action.clip.timing_at(action.speed))
    }

    /// The share of it after which it strikes, if it is the attack and `blow_time` is set.
    pub fn blow_share(&self) -> Option<f64> {
        let attack = self
            .selector
            .action()
            .filter(|action| action.name == "attack")?;
        (self.blow_time > 0.0).then(|| (self.blow_time / attack.clip.seconds).min(1.0))
    }

    /// Plays `name` if the character has such an animation, and says whether it has.
    pub fn start_if_any(this: Gd<Self>, name: &str) -> bool {
        Self::start(this, &name.into(), Playback::default()).is_ok_and(|t| t.seconds > 0.0)
    }

    /// Shows a side-on body's `jump` or `fall` until it lands, unless another animation is playing.
    pub fn fly(mut this: Gd<Self>, flight: Option<&str>) {
        const CLIPS: [&str; 3] = ["fall", "falling", "jump"];
        let playing = this
            .bind()
            .selector
            .action()
            .map(|action| action.name.to_string());
        if playing
            .as_deref()
            .is_some_and(|name| !CLIPS.contains(&name))
        {
            return;
        }
        // With no clip for the fall, the jump goes on.
        let names = match flight {
            Some("jump") => &CLIPS[2..],
            Some(_) if playing.is_some() => &CLIPS[..2],
            Some(_) => &CLIPS[..],
            None => return playing.map_or((), |_| Self::stop(this)),
        };
        let starts =
            |name: &&str| this.is_instance_valid() && Self::start_if_any(this.clone(), name);
        if names.iter().any(starts) && this.is_instance_valid() {
            this.bind_mut().selector.hold();
        }
    }

    /// The audio player that trees know as `name`.
    pub fn sound(&self, name: &str) -> Option<Gd<Node>> {
        match self.sounds.get(name) {
            Some(path) => node_at(&self.to_gd().upcast(), &path),
            None => sound::find(&self.character(), name),
        }
    }

    /// Plays `name`. The error says what the user should add.
    pub fn start(
        mut this: Gd<Self>,
        name: &StringName,
        playback: Playback,
    ) -> Result<Timing, String> {
        let mixer = this.bind_mut().prepare_afresh();
        let animator = this.bind();
        let is_gait = Gait::ALL.iter().any(|gait| *name == gait.name());
        if is_gait && animator.follow_speed {
            // The body's speed knows better than the tree which gait to show.
            let clip = mixer.and_then(|mixer| animator.clip(&mixer, name).ok()?);
            drop(animator);
            Self::stop(this);
            return Ok(Timing {
                seconds: clip.map_or(0.0, |clip| clip.seconds),
                loops: true,
            });
        }
        let Some(mixer) = mixer else {
            return Ok(Timing::default());
        };
        let Some(clip) = animator.clip(&mixer, name)? else {
            return Ok(Timing::default());
        };
        let is_held = animator.held.contains(&GString::from(name));
        let (clip, speed) = mixer.resolve(clip, playback.speed, is_held);
        let action = Action {
            name: name.clone(),
            speed,
            blend: playback.blend,
            position: Playback { speed, ..playback }.position_in(clip.seconds, clip.loops),
            is_held,
            gives_way: animator.standing_only.contains(&GString::from(name)),
            clip,
        };
        let timing = action.clip.timing_at(speed);
        let goes_on = timing.loops
            && animator
                .selector
                .action()
                .is_some_and(|now| now.name == *name && now.speed == action.speed);
        drop(animator);
        if !goes_on {
            Self::change(this, Some(action));
        }
        Ok(timing)
    }

    /// Stops `name` if it is playing and not held.
    pub fn cancel(this: Gd<Self>, name: &StringName) {
        let is_playing = this
            .bind()
            .selector
            .action()
            .is_some_and(|a| a.name == *name && !a.is_held);
        if is_playing {
            Self::stop(this);
        }
    }

    fn change(mut this: Gd<Self>, action: Option<Action>) {
        let started = action.as_ref().map(|action| action.name.clone());
        let finished = this.bind_mut().selector.replace(action);
        let mixer = this.bind_mut().prepare();
        if let Some(mixer) = mixer {
            Self::show(&mut this, &mixer);
        }
        for (signal, name) in [
            ("animation_finished", finished),
            ("animation_started", started),
        ] {
            if let Some(name) = name {
                emit(&this, signal, vslice![name]);
            }
        }
    }

    fn show(this: &mut Gd<Self>, mixer: &Mixer) {
        let mut animator = this.bind_mut();
        let flip = animator.turn(mixer);
        let paces = animator.follow_speed.then(|| animator.paces(mixer));
        let orders = animator.selector.orders(mixer, paces);
        let blend = animator.blend_time.max(0.0);
        let driven = match animator.can_tell_speed(mixer) {
            true => animator.speed_parameter.clone(),
            false => StringName::default(),
        };
        drop(animator);
        orders.perform(mixer, blend, &driven);
        if let Some((facing, is_flipped)) = flip {
            facing.set_flipped(is_flipped);
        }
    }

    /// Gives the animation that has ended, if any, and whether a foot has landed.
    fn advance(&mut self, mixer: &Mixer, delta: f64) -> (Option<StringName>, bool) {
        let (character, paces) = (self.character(), self.paces(mixer));
        let odometer = self
            .odometer
            .get_or_insert_with(|| Odometer::of(&character));
        let travel = odometer.advance(&character, delta as f32);
        if let Some(turning) = &mut self.turning {
            turning.note_travel(travel.way);
        }
        let wish = wished_speed(&character, mixer);
        self.selector.has_root_motion = wish.is_some();
        let distance = match wish {
            // The body waits for the clip to move it, so the clip cannot wait for the body.
            Some(speed) if speed > 0.0 => speed.max(paces.slowest()) * delta as f32,
            // A fall takes no steps.
            _ if travel.way.y != 0.0
                && is::<Node2D>(&character)
                && facing_of(id_of(&character)).is_side_on() =>
            {
                travel.way.x.abs() / self.units()
            }
            _ => travel.distance / self.units(),
        };
        // Turning on the spot takes steps too, unless an animation has the legs.
        let pivoted = match self.selector.action() {
            Some(_) => 0.0,
            None => travel.turn * PIVOT_RADIUS,
        };
        let locomotion = &mut self.selector.locomotion;
        locomotion.advance(distance.max(pivoted), delta as f32, paces);
        if self.can_tell_speed(mixer) {
            let speed = self.selector.locomotion.speed() * self.units();
            mixer.node().set(&self.speed_parameter, &speed.to_variant());
        }
        (
            self.selector.advance(delta),
            self.selector.has_stepped(mixer),
        )
    }

    fn paces(&self, mixer: &Mixer) -> Paces {
        let (gaits, units) = (&self.selector.gaits, self.units());
        let paces = gaits.paces(self.walk_clip_speed / units, self.run_clip_speed / units);
        match mixer {
            Mixer::Tree(tree) => tree.graph.paces(gaits.parts_in(tree), paces, units),
            _ => paces,
        }
    }

    /// The character's units in a metre.
    fn units(&self) -> f32 {
        if is::<Node2D>(&self.character()) {
            pixels_per_metre()
        } else {
            1.0
        }
    }
}

fn names(names: &[&str]) -> PackedStringArray {
    names.iter().copied().map(GString::from).collect()
}

fn retyped<T>(value: &Variant) -> Option<Dictionary<StringName, T>>
where
    T: Element + for<'a> From<&'a GString>,
{
    value.try_to().ok().or_else(|| {
        let entries = value.try_to::<AnyDictionary>().ok()?;
        let texts = entries
            .iter_shared()
            .map(|(key, value)| (key.stringify(), value.stringify()));
        Some(
            texts
                .map(|(key, value)| (StringName::from(&key), T::from(&value)))
                .collect(),
        )
    })
}

/// Metres a second at which the character means to go, if it is moved by the mixer's root motion.
fn wished_speed(character: &Gd<Node>, mixer: &Mixer) -> Option<f32> {
    let mixer = mixer.node().try_cast::<AnimationMixer>().ok()?;
    (!mixer.get_root_motion_track().is_empty()).then_some(())?;
    let parts = character.get_children();
    let mut mover = parts
        .iter_shared()
        .find(|part| part.is_class("NavigationMover3D"))?;
    (mover.get("mode").try_to::<i32>().ok()? == ROOT_MOTION).then_some(())?;
    let wish: Vector3 = mover.call("get_desired_velocity", &[]).try_to().ok()?;
    let is_moving = mover.call("is_moving", &[]).booleanize();
    Some(if is_moving {
        Vector2::new(wish.x, wish.z).length()
    } else {
        0.0
    })
}
