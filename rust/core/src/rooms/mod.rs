//! Rooms, doors and the routes between them.
