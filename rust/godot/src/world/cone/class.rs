//! `SightCone2D` and `SightCone3D`.

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{VisibleOnScreenNotifier2D, VisibleOnScreenNotifier3D};

use super::view::{Palette, View};
use crate::engine::checkup::{Checkup, Examined, advance_checkup, begin_checkup};
use crate::engine::drawing::{Drawing, add_canvas, add_hidden};
use crate::engine::prelude::*;
use crate::engine::twins::{Event, Twin, Unbound, twin_class};
use crate::tree::agents::agent_of;
use crate::world::parts::is_dead;
use crate::world::senses::{Eyes, all_eyes_of, is_sight_sensor, meters_near, visibility_of};
use crate::world::station::{part_in, report_misfit, with_misfit};

/// Physics frames that Godot may take to say whether something new is on the screen.
const UNSURE_FRAMES: u32 = 4;

type ConeNode = Twin<SightCone2D, SightCone3D>;

macro_rules! cone_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident), $Points:ident, $convert:ident) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedCone {
            properties {
                /// Its colour while the NPC has noticed nothing. The alpha is that of the fill, next to the NPC.
                #[export]
                calm_color: Color;
                /// The colour that it turns as the NPC becomes aware of a target.
                #[export]
                wary_color: Color;
                /// Its colour while the NPC sees a target.
                #[export]
                alert_color: Color;
                /// The width of the line round it. With 0 there is none.
                #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "m"))]
                edge_width: f32, in AMOUNT;
                /// Whether it is faint beyond the distance at which the NPC would notice the nearest body
                /// that has a light meter, as that is lit now.
                #[export]
                shows_darkness: bool;
            }

            /// The global corners of the ground that is seen, to draw or to test against yourself. Of
            /// several sensors it is the first's. It casts rays, so if physics has a thread of its own, call
            /// it from `_physics_process`.
            #[func]
            fn get_outline(&self) -> $Points {
                self.shared.outline().into_iter().map($convert).collect()
            }

            /// The colour that it has now.
            #[func]
            fn get_color(&self) -> Color {
                self.shared.colour()
            }
        }
    }};
}

cone_class! {
    /// Shows the player what an NPC sees. Put it under the NPC, or under one [SightSensor2D].
    ///
    /// It has the sensor's angle, range and touch range, is cut by all that blocks its sight, and
    /// changes colour with its awareness. No light or [CanvasModulate] changes it. While it is hidden
    /// or off the screen it casts no rays.
    SightCone2D(Node2D, CanvasItemNotification), PackedVector2Array, to_pixels
}

cone_class! {
    /// Shows the player, on the floor, where an NPC would see a standing person. Put it under the NPC,
    /// or under one [SightSensor3D].
    ///
    /// It has the sensor's angle, tilt, range and touch range, is cut by all that would hide a head, and
    /// changes colour with its awareness. It lies level, on the floor below the sensor. While it is
    /// hidden or off the screen it casts no rays.
    SightCone3D(Node3D, Node3DNotification), PackedVector3Array, to_godot
}

/// The fields up to `shows_darkness` are the classes' properties.
pub struct SharedCone {
    calm_color: Color,
    wary_color: Color,
    alert_color: Color,
    edge_width: f32,
    shows_darkness: bool,
    /// The ids of its canvas, and of what tells whether that is on a screen.
    children: [u64; 2],
    /// Physics frames for which it has been visible.
    shown_for: u32,
    is_blank: bool,
    checkup_frames: u32,
    spatial: Spatial,
}

impl SharedCone {
    fn new(spatial: Spatial) -> Self {
        Self {
            calm_color: Palette::USUAL.calm,
            wary_color: Palette::USUAL.wary,
            alert_color: Palette::USUAL.alert,
            edge_width: 0.05,
            shows_darkness: true,
            children: [0; 2],
            shown_for: 0,
            is_blank: true,
            checkup_frames: 0,
            spatial,
        }
    }

    fn notify(&mut self, event: Event) -> Unbound {
        match event {
            _ if is_editor_hint() => {}
            Event::Ready => {
                report_misfit(&self.node());
                begin_checkup(self);
                set_stepping(&self.node(), true);
            }
            Event::PhysicsFrame => advance_checkup(self),
            // By the end of the frame its NPC has moved.
            Event::Step => defer(&self.node(), |node| {
                _ = ConeNode::of(&node).map(ConeNode::redraw)
            }),
            _ => {}
        }
        None
    }

    fn warnings(&self) -> PackedStringArray {
        with_misfit(&self.node(), Checkup::warnings(self))
    }

    fn palette(&self) -> Palette {
        Palette {
            calm: self.calm_color,
            wary: self.wary_color,
            alert: self.alert_color,
        }
    }

    fn eyes(&self) -> Vec<Rc<Eyes>> {
        let node = self.node();
        let own = node
            .get_parent()
            .and_then(|parent| part_in::<Eyes>(id_of(&parent)));
        let of_npc = || agent_of(&node).map(|npc| all_eyes_of(id_of(&npc)).into_vec());
        let mut eyes = own.map(|own| vec![own]).or_else(of_npc).unwrap_or_default();
        let dimension = self.spatial.dimension();
        eyes.retain(|eyes| {
            let is_at_work = |it: Spatial| it.dimension() == dimension && it.node().can_process();
            eyes.node().is_some_and(is_at_work)
        });
        eyes
    }

    fn outline(&self) -> Vec<Vec3> {
        let find = || {
            let call = Call::in_scene(&self.node(), "get_outline")?;
            let need = "a physics frame, as physics has its own thread";
            call.require(self.spatial.can_be_probed(), need)?;
            View::of(self.eyes().first()?)?.rims().max_by_key(Vec::len)
        };
        find().unwrap_or_default()
    }

    fn colour(&self) -> Color {
        let eyes = Call::on(&self.node(), "get_color").and_then(|_| self.eyes().into_iter().next());
        eyes.map_or(self.calm_color, |eyes| self.palette().colour_for(&eyes))
    }
}

impl Examined for SharedCone {
    fn node(&self) -> Gd<Node> {
        self.spatial.node()
    }
}

impl Checkup for SharedCone {
    fn mistakes(&self) -> Vec<String> {
        let has_eyes =
            agent_of(&self.node()).is_some_and(|npc| family(&npc).any(|it| is_sight_sensor(&it)));
        let suffix = self.spatial.dimension().suffix();
        let advice =
            format!("It has no sight to show. Put it under an NPC that has a SightSensor{suffix}.");
        Vec::from_iter((!has_eyes).then_some(advice))
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl ConeNode {
    fn redraw(mut self) -> Option<()> {
        let node = self.spatial();
        if !node.is_visible() {
            self.bind_mut().shown_for = 0;
            return None;
        }
        let [canvas, lookout] = self.children(&node);
        let mut eyes = self.bind().eyes();
        eyes.retain(|_| agent_of(&node.node()).is_some_and(|npc| !is_dead(&npc)));
        let reach = eyes
            .iter()
            .map(|eyes| eyes.vision().reach())
            .fold(0.0, f32::max);
        let is_on_screen = watch(&lookout, &node, reach) || self.bind().shown_for < UNSURE_FRAMES;
        eyes.retain(|_| is_on_screen);

        let mut cone = self.bind_mut();
        cone.shown_for = cone.shown_for.saturating_add(1);
        let was_blank = std::mem::replace(&mut cone.is_blank, eyes.is_empty());
        let (palette, edge, shows_darkness) =
            (cone.palette(), cone.edge_width, cone.shows_darkness);
        drop(cone);
        (!was_blank || !eyes.is_empty()).then_some(())?;
        // This may run a script.
        let visibility = shows_darkness.then(|| nearest_visibility(&node)).flatten();
        let mut drawing = Drawing::default();
        for eyes in &eyes {
            if let Some(view) = View::of(eyes) {
                let colour = palette.colour_for(eyes);
                view.draw(colour, edge, visibility.unwrap_or(1.0), &mut drawing);
            }
        }
        canvas.is_present().then(|| drawing.show_on(&canvas))
    }

    fn children(&mut self, node: &Spatial) -> [Spatial; 2] {
        let [canvas, lookout] = self.bind().children.map(Spatial::present);
        let lookout = lookout.unwrap_or_else(|| {
            let lookout = match node {
                Spatial::Two(_) => Spatial::Two(VisibleOnScreenNotifier2D::new_alloc().upcast()),
                Spatial::Three(_) => {
                    Spatial::Three(VisibleOnScreenNotifier3D::new_alloc().upcast())
                }
            };
            lookout.node().set("top_level", &true.to_variant());
            add_hidden(&node.node(), &lookout.node());
            lookout
        });
        let children = [canvas.unwrap_or_else(|| add_canvas(node, false)), lookout];
        self.bind_mut().children = [children[0].id(), children[1].id()];
        children
    }
}

/// Has `lookout` cover all within `reach` metres of `node`, and gives whether any of that was on a screen.
fn watch(lookout: &Spatial, node: &Spatial, reach: f32) -> bool {
    let size = Vec3::splat(2.0 * (reach + 2.0));
    match_class! { lookout.node(),
        mut lookout @ VisibleOnScreenNotifier2D => {
            lookout.set_position(to_pixels(node.origin()));
            lookout.set_rect(Rect2::new(to_pixels(size / -2.0), to_pixels(size)));
            lookout.is_on_screen()
        },
        mut lookout @ VisibleOnScreenNotifier3D => {
            lookout.set_position(to_godot(node.origin()));
            lookout.set_aabb(centred(to_godot(size)));
            lookout.is_on_screen()
        },
        _ => true,
    }
}

/// That of the nearest body that has a light meter.
fn nearest_visibility(node: &Spatial) -> Option<f32> {
    let meters = meters_near(node);
    let bodies = meters.iter().filter_map(|meter| meter.bind().body());
    let distance = |body: &Spatial| body.origin().distance(node.origin());
    visibility_of(&bodies.min_by(|a, b| distance(a).total_cmp(&distance(b)))?)
}
