//! What can go wrong in the store.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use super::MAX_PASSWORD_CHARS;

/// Why the store did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// An account has that name already.
    #[error("that name is taken")]
    NameTaken,
    /// No account has that name and password.
    #[error("the name or the password is wrong")]
    WrongLogin,
    /// A new account needs a password.
    #[error("the password is empty")]
    EmptyPassword,
    /// The password has more than [`MAX_PASSWORD_CHARS`] characters.
    #[error("a password has at most {MAX_PASSWORD_CHARS} characters")]
    LongPassword,
    /// The user has no data folder.
    #[error("there is no home folder to keep saves in: set GOLD_MINER_DATA to a folder")]
    NoFolder,
    /// The file is damaged, or another program's.
    #[error("{} is damaged, and has been left as it is", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
    },
    /// A later release wrote the file.
    #[error("{} is from a newer Gold Miner, and has been left as it is", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
    },
    /// The system refused, as when the disk is full.
    #[error("cannot use {}: {cause}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// The system's own words.
        cause: String,
    },
}

impl StoreError {
    pub(super) fn from_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType,
        };
        let is_bad_file = matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        );
        let is_bad_value = matches!(
            error,
            FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..)
        );
        if is_bad_file || is_bad_value {
            Self::Damaged { path: path.into() }
        } else {
            Self::Unusable { path: path.into(), cause: error.to_string() }
        }
    }
}
