//! Rooms, doors and their graph.
