//! Nodes that choose among children.

mod attempts;
pub(super) mod order;

crate::kinds!(
    parallel::Parallel,
    random_selector::RandomSelector,
    random_sequence::RandomSequence,
    reactive_selector::ReactiveSelector,
    reactive_sequence::ReactiveSequence,
    resuming_sequence::ResumingSequence,
    selector::Selector,
    sequence::Sequence,
    utility_selector::UtilitySelector,
    weighted_selector::WeightedSelector,
);
