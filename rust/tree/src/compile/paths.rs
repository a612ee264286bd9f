use super::Files;

/// As [`resolve_path`], and a `uid://` gives the path that it stands for.
pub fn locate(from: &str, written: &str, files: &dyn Files) -> Result<String, String> {
    if written.starts_with("uid://") {
        return files.path_of_uid(written);
    }
    Ok(resolve_path(from, written))
}

/// The path that `written` means inside the file at `from`, without `.` and `..`.
pub fn resolve_path(from: &str, written: &str) -> String {
    let (from, written) = (from.replace('\\', "/"), written.replace('\\', "/"));
    let is_absolute = written.starts_with('/') || written.contains(":/");
    let joined = match from.rfind('/') {
        Some(slash) if !is_absolute => format!("{}{written}", &from[..=slash]),
        _ => written,
    };
    // A scheme such as `res://`, a drive such as `C:/`, or only slashes.
    let first_name = joined.split_once('/').map_or("", |(first, _)| first);
    let after_colon = joined
        .strip_prefix(first_name)
        .filter(|_| first_name.ends_with(':'));
    let root_length = joined.len() - after_colon.unwrap_or(&joined).trim_start_matches('/').len();
    let (root, rest) = joined.split_at(root_length);
    let mut parts = Vec::new();
    for part in rest.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{root}{}", parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_resolve_against_the_file() {
        for (from, written, expected) in [
            ("res://ai/a.bt.ron", "b.bt.ron", "res://ai/b.bt.ron"),
            ("res://ai/a.bt.ron", "../x/./b.bt.ron", "res://x/b.bt.ron"),
            ("res://a.bt.ron", "sub\\b.bt.ron", "res://sub/b.bt.ron"),
            ("/home/a.bt.ron", "res://b.bt.ron", "res://b.bt.ron"),
            ("/home/a.bt.ron", "b.bt.ron", "/home/b.bt.ron"),
            (
                "C:\\Jeu d'été\\a.bt.ron",
                "b.bt.ron",
                "C:/Jeu d'été/b.bt.ron",
            ),
            ("C:/a.bt.ron", "../b.bt.ron", "C:/../b.bt.ron"),
            ("C:/a.bt.ron", "D:\\b.bt.ron", "D:/b.bt.ron"),
            ("\\\\nas\\ai\\a.bt.ron", "b.bt.ron", "//nas/ai/b.bt.ron"),
            ("a.bt.ron", "../../b.bt.ron", "../../b.bt.ron"),
        ] {
            assert_eq!(resolve_path(from, written), expected);
        }
    }
}
