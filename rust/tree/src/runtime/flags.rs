use std::cell::Cell;
use std::ops::Range;

/// One bit for each node.
#[derive(Clone, Copy)]
pub(super) struct Flags<'a>(pub(super) &'a [Cell<u64>]);

impl Flags<'_> {
    #[inline]
    pub(super) fn get(self, node: u32) -> bool {
        self.0[node as usize / 64].get() >> (node % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn set(self, node: u32, is_set: bool) {
        self.0[node as usize / 64]
            .update(|word| word & !(1 << (node % 64)) | u64::from(is_set) << (node % 64));
    }

    /// The last node in `nodes` whose bit is set.
    #[inline]
    pub(super) fn last_in(self, nodes: Range<u32>) -> Option<u32> {
        let mut end = nodes.end;
        while end > nodes.start {
            let last = end - 1;
            let word = self.0[last as usize / 64].get() << (63 - last % 64);
            if word != 0 {
                return Some(last - word.leading_zeros()).filter(|found| *found >= nodes.start);
            }
            end = last - last % 64;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_bit_is_found_across_words() {
        let words = vec![Cell::new(0); 3];
        let flags = Flags(&words);
        [0, 63, 64, 130]
            .into_iter()
            .for_each(|node| flags.set(node, true));
        for start in 0..192 {
            for end in start..=192 {
                assert_eq!(
                    flags.last_in(start..end),
                    (start..end).rfind(|node| flags.get(*node))
                );
            }
        }
    }
}
