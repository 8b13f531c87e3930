//! From the names and patterns that a user gives to a list of files.

use crate::formats::ReadError;
use glob::{MatchOptions, Pattern};
use std::path::{Component, Path, PathBuf};

const AS_IN_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: cfg!(not(windows)),
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// The files that [`Trajectory::open`](super::Trajectory::open) would read, with `9` before `10`.
///
/// A name that no file has is matched as a shell would, if it holds `*`, `?` or `[...]`.
pub fn list_files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, ReadError> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.exists() || !path.to_string_lossy().contains(['*', '?', '[']) {
            files.push(path.to_owned());
        } else {
            files.extend(expand(path).map_err(|error| error.in_file(path))?);
        }
    }
    files.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    files.dedup();
    Ok(files)
}

fn expand(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
    // A folder that exists is meant as it stands, though its name may have brackets.
    let folder = path.ancestors().find(|it| it.exists()).unwrap_or(Path::new(""));
    let rest = path.strip_prefix(folder).unwrap_or(path);
    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(rest);
    let wrong = |cause: glob::PatternError| {
        ReadError::new(format!(
            "there is no such file, and as a pattern it is wrong: {}",
            cause.msg
        ))
    };
    let pattern = Pattern::new(&without_dots(&whole).to_string_lossy()).map_err(wrong)?;
    // Asked to leave out hidden files, `glob` leaves them out for `.*` too, and panics on a name
    // that is not UTF-8. So its matches are sifted afterwards.
    let with_hidden = MatchOptions { require_literal_leading_dot: false, ..AS_IN_A_SHELL };
    let matches = glob::glob_with(pattern.as_str(), with_hidden).map_err(wrong)?;
    let mut files = matches.collect::<Result<Vec<_>, _>>().map_err(ReadError::new)?;
    files.retain(|file| pattern.matches_path_with(file, AS_IN_A_SHELL));
    if files.is_empty() {
        return Err(ReadError::new("no file matches this pattern"));
    }
    Ok(files)
}

/// `glob` drops `./` from its matches.
fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
