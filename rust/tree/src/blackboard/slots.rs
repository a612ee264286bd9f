use super::{Layout, Origin, Slot, Value};

/// Slots that are held in place, so that reaching one follows no pointer.
const NEAR: usize = 6;

/// A view's values, and where each came from.
#[repr(C)]
pub(super) struct Slots {
    origins: [Origin; NEAR],
    values: [Value; NEAR],
    rest: Box<[(Value, Origin)]>,
}

impl Slots {
    /// Each holds its default.
    pub fn new(layout: &Layout) -> Self {
        let mut defaults = layout.slots().map(|(_, info)| info.default.clone());
        Self {
            origins: [Origin::Default; NEAR],
            values: std::array::from_fn(|_| defaults.next().unwrap_or_default()),
            rest: defaults.map(|value| (value, Origin::Default)).collect(),
        }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> (&Value, Origin) {
        match slot.index() {
            near @ ..NEAR => (&self.values[near], self.origins[near]),
            far => (&self.rest[far - NEAR].0, self.rest[far - NEAR].1),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, slot: Slot) -> (&mut Value, &mut Origin) {
        match slot.index() {
            near @ ..NEAR => (&mut self.values[near], &mut self.origins[near]),
            far => {
                let (value, origin) = &mut self.rest[far - NEAR];
                (value, origin)
            }
        }
    }
}
