//! Registering and logging in.

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use super::{Store, StoreError};
use crate::Name;

/// The most characters in a password.
pub const MAX_PASSWORD_CHARS: usize = 256;

/// Who is playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Player {
    /// Has saves, but no place on the leaderboard.
    Guest,
    /// Has registered or logged in.
    Account(Account),
}

/// Proof of a login.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    id: i64,
    name: Name,
}

impl Player {
    /// The account's name.
    pub fn name(&self) -> Option<&Name> {
        self.account().map(|account| &account.name)
    }

    pub(super) fn id(&self) -> Option<i64> {
        self.account().map(|account| account.id)
    }

    fn account(&self) -> Option<&Account> {
        match self {
            Self::Guest => None,
            Self::Account(account) => Some(account),
        }
    }
}

impl Store {
    /// Makes an account, and logs in to it.
    pub fn register(&self, name: &Name, password: &str) -> Result<Player, StoreError> {
        if password.is_empty() {
            return Err(StoreError::EmptyPassword);
        }
        let hash =
            Argon2::default().hash_password(normalised(password)?.as_bytes()).map_err(|error| {
                StoreError::Unusable { path: self.path.clone(), cause: error.to_string() }
            })?;
        let insert = "INSERT INTO accounts (name, password_hash) VALUES (?, ?) ON CONFLICT (name) DO NOTHING";
        if self.run(|database| database.execute(insert, (name.as_str(), hash.to_string())))? == 0 {
            return Err(StoreError::NameTaken);
        }
        Ok(Player::Account(Account { id: self.connection.last_insert_rowid(), name: name.clone() }))
    }

    /// Checks a password.
    pub fn log_in(&self, name: &Name, password: &str) -> Result<Player, StoreError> {
        let select = "SELECT id, password_hash FROM accounts WHERE name = ?";
        let (id, hash): (i64, String) =
            self.rows(select, [name.as_str()])?.pop().ok_or(StoreError::WrongLogin)?;
        let hash = PasswordHash::new(&hash).map_err(|_| self.damaged())?;
        Argon2::default()
            .verify_password(normalised(password)?.as_bytes(), &hash)
            .map_err(|_| StoreError::WrongLogin)?;
        Ok(Player::Account(Account { id, name: name.clone() }))
    }
}

/// A masked field hides whether an input method typed full-width letters, so they count as plain
/// ones.
fn normalised(password: &str) -> Result<String, StoreError> {
    if password.chars().count() > MAX_PASSWORD_CHARS {
        return Err(StoreError::LongPassword);
    }
    Ok(password.nfkc().collect())
}
