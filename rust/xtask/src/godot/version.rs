//! What `godot --version` says.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    /// Major, minor and, unless it is 0, patch.
    numbers: Vec<u32>,
    /// `stable`, `rc1` and so on.
    status: String,
    pub is_dotnet: bool,
    pub is_debians: bool,
}

impl Version {
    pub fn parse(line: &str) -> Option<Self> {
        let parts: Vec<_> = line.trim().split('.').collect();
        let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
        let status = parts
            .get(numbers.len())
            .filter(|_| numbers.len() >= 2)?
            .to_string();
        Some(Self {
            numbers,
            status,
            is_dotnet: parts.contains(&"mono"),
            is_debians: line.contains(".debian"),
        })
    }

    pub fn is_supported(&self) -> bool {
        self.numbers[0] == 4 && self.numbers[1] >= 6
    }

    /// The release's name among Godot's downloads, such as `4.6.3-stable`.
    pub fn tag(&self) -> String {
        format!("{}-{}", self.dotted(), self.status)
    }

    fn dotted(&self) -> String {
        Vec::from_iter(self.numbers.iter().map(u32::to_string)).join(".")
    }
}

/// The name of the version's folder of export templates, such as `4.6.3.stable`.
impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mono = if self.is_dotnet { ".mono" } else { "" };
        write!(formatter, "{}.{}{mono}", self.dotted(), self.status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_build() {
        for (line, folder, tag, supported) in [
            (
                "4.6.3.stable.debian4.6.3+ds-2",
                "4.6.3.stable",
                "4.6.3-stable",
                true,
            ),
            (
                "4.6.stable.mono.official.89cea1439",
                "4.6.stable.mono",
                "4.6-stable",
                true,
            ),
            ("4.10.rc1.official.0123abc\r", "4.10.rc1", "4.10-rc1", true),
            (
                "4.5.1.stable.official.f62fdbde1",
                "4.5.1.stable",
                "4.5.1-stable",
                false,
            ),
            ("3.6.stable.debian", "3.6.stable", "3.6-stable", false),
        ] {
            let version = Version::parse(line).unwrap();
            assert_eq!(version.to_string(), folder);
            assert_eq!(version.tag(), tag);
            assert_eq!(version.is_supported(), supported, "{line}");
        }
    }

    #[test]
    fn other_output_is_no_version() {
        for line in [
            "",
            "4",
            "4.6",
            "WARNING: running as root.",
            "Godot Engine v4.6.stable",
        ] {
            assert_eq!(Version::parse(line), None, "{line}");
        }
    }
}
