use prowl_tree::prelude::*;

use crate::parts::Body;

node! {
    /// Turns the agent towards a target.
    Face: Action, label "Face {target}", needs [Body] {
        /// A node or a position.
        target: Param<Vec3>,
        /// How long it may take before it fails, as it would if something else held the body.
        timeout: f64 => default("5.0").min(0.0).unit("s"),
        deadline: Local<f64>,
    }
}

impl Behaviour for Face {
    fn enter(&self, cx: &mut Tick) {
        let deadline = cx.now() + self.timeout;
        cx.set(self.deadline, deadline);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(point) = cx.read(&self.target) else {
            return Status::Failure;
        };
        let (point, deadline) = (cx.locate(point), cx.get(self.deadline));
        match cx.part::<dyn Body>().map(|body| body.face(point)) {
            None => cx.lacks::<dyn Body>(),
            Some(true) => Status::Success,
            Some(false) if cx.is_due(deadline) => Status::Failure,
            Some(false) => Status::Running,
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if let Some(body) = cx.part::<dyn Body>() {
            body.stop_facing();
        }
    }
}
