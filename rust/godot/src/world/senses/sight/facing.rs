//! Where a sensor is, and which way it looks.

use prowl_world::senses::Eye;

use crate::engine::prelude::*;
use crate::world::motion::NavigationMover3D;
use crate::world::station::Mount;

pub(super) fn eye_of(mount: &Mount) -> Option<Eye> {
    let sensor = mount.spatial.as_ref()?;
    let pose = sensor.transform();
    let forward = match sensor {
        Spatial::Two(_) => Vec3::from(pose.x_axis).try_normalize()?,
        Spatial::Three(_) => {
            let forward = Vec3::from(-pose.z_axis).try_normalize()?;
            // A sensor that has been turned round by hand already looks the right way.
            match model_front(mount).is_some_and(|front| forward.dot(front) < -0.1) {
                true => forward * Vec3::new(-1.0, 1.0, -1.0),
                false => forward,
            }
        }
    };
    Some(Eye {
        position: pose.translation.into(),
        forward,
    })
}

/// The way that the NPC faces, if that is its +Z.
fn model_front(mount: &Mount) -> Option<Vec3> {
    component::<NavigationMover3D>(&mount.npc, Among::Children)
        .filter(|mover| mover.bind().has_model_front())?;
    Vec3::from(mount.body.as_ref()?.transform().z_axis).try_normalize()
}
