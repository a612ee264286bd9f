//! The keys that Prowl's own parts write.

/// A key that a part of an NPC writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SensorKey<'a> {
    /// The part's class. Its 2D twin writes the same key.
    pub class: &'static str,
    /// The property that names the key. It is empty if the name is fixed.
    pub property: &'static str,
    /// The key's name.
    pub name: &'a str,
    /// How a tree should declare it.
    pub declaration: &'static str,
}

impl SensorKey<'_> {
    /// Whether `class` is its class, or that one's 2D twin.
    pub(super) fn is_written_by(&self, class: &str) -> bool {
        let stem = class.strip_suffix("2D").or(class.strip_suffix("3D"));
        stem.unwrap_or(class)
            .ends_with(self.class.trim_end_matches("3D"))
    }
}

const fn key(
    class: &'static str,
    [property, name, declaration]: [&'static str; 3],
) -> SensorKey<'static> {
    SensorKey {
        class,
        property,
        name,
        declaration,
    }
}

const SIGHT: &str = "SightSensor3D";
const HEARING: &str = "HearingSensor3D";
const VITALS: &str = "NpcVitals";
const MEMORY: &str = "NpcMemory";
const CROWD: &str = "NpcCrowd3D";

/// Each, under its default name.
pub const SENSOR_KEYS: &[SensorKey<'static>] = &[
    key(SIGHT, ["target_key", "target", "Node"]),
    key(SIGHT, ["seen_key", "sees_target", "Bool(false)"]),
    key(SIGHT, ["glimpse_key", "glimpses_target", "Bool(false)"]),
    key(SIGHT, ["position_key", "last_seen_position", "Position"]),
    key(SIGHT, ["awareness_key", "awareness", "Float(0.0)"]),
    key(HEARING, ["heard_key", "heard_noise", "Bool(false)"]),
    key(HEARING, ["position_key", "noise_position", "Position"]),
    key(HEARING, ["loudness_key", "noise_loudness", "Float(0.0)"]),
    key(HEARING, ["source_key", "noise_source", "Node"]),
    key(HEARING, ["doorway_key", "noise_doorway", "Node"]),
    key(VITALS, ["stunned_key", "stunned", "Bool(false)"]),
    key(VITALS, ["health_key", "health", "Float(1.0)"]),
    key(MEMORY, ["level_key", "alert_level", "String(\"calm\")"]),
    key(MEMORY, ["lead_key", "has_lead", "Bool(false)"]),
    key(MEMORY, ["position_key", "lead_position", "Position"]),
    key(MEMORY, ["source_key", "lead_source", "Node"]),
    key(MEMORY, ["sense_key", "lead_sense", "String"]),
    key(MEMORY, ["target_key", "target", "Node"]),
    key("NpcSquad", ["has_post_key", "has_post", "Bool(false)"]),
    key("NpcSquad", ["post_key", "post", "Position"]),
    key("ClueSensor", ["clue_key", "has_clue", "Bool(false)"]),
    key("ClueSensor", ["position_key", "clue_position", "Position"]),
    key("ClueSensor", ["kind_key", "clue_kind", "String"]),
    key("ClueSensor", ["source_key", "clue_source", "Node"]),
    key(
        "ClueSensor",
        ["interest_key", "clue_interest", "Float(1.0)"],
    ),
    key("ClueSensor", ["number_key", "clue_number", "Int(0)"]),
    key("HuntDirector", ["retreat_key", "retreat", "Bool(false)"]),
    key("HidingPlace3D", ["", "hiding_place", "Node"]),
    key("HidingPlace3D", ["", "hiding_certainty", "Float(1.0)"]),
    key("Stalker3D", ["", "errand", "Any"]),
    key(CROWD, ["target_key", "target", "Node"]),
    key(CROWD, ["seen_key", "sees_target", "Bool(false)"]),
    key(CROWD, ["position_key", "last_seen_position", "Position"]),
    key(CROWD, ["heard_key", "heard_noise", "Bool(false)"]),
    key(CROWD, ["noise_position_key", "noise_position", "Position"]),
    key(CROWD, ["health_key", "health", "Float(1.0)"]),
];
