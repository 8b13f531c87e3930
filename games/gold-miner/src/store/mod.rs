//! Accounts, saves, scores and settings, in one SQLite file.
//!
//! Each change is one transaction that has reached the disk when the call returns.

mod accounts;
mod error;
mod file;

use std::path::{Path, PathBuf};

pub use accounts::{Account, MAX_PASSWORD_CHARS, Player};
pub use error::StoreError;
pub use file::default_folder;
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Name;
use crate::rules::{Difficulty, Run, Score, Stage};

/// The name of the store's file in its folder.
pub const FILE_NAME: &str = "gold-miner.sqlite";

/// An open store.
pub struct Store {
    connection: Connection,
    path: PathBuf,
}

/// A run, and its place in the store.
#[derive(Clone, Debug)]
pub struct Save {
    /// The run. Play it, then hand the save to [`Store::save`].
    pub run: Run,
    stored: Option<StoredRun>,
}

#[derive(Clone, Debug)]
struct StoredRun {
    /// Its row among the saves. A run that is over has none.
    id: Option<i64>,
    run: Run,
}

impl Save {
    /// A run that is not in the store yet.
    pub fn new(run: Run) -> Self {
        Self { run, stored: None }
    }
}

/// An account's best run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The account's name.
    pub name: Name,
    /// What the run was played on.
    pub difficulty: Difficulty,
    /// How far it came.
    pub score: Score,
}

impl Store {
    /// Opens the store in `folder`, and makes both if need be.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(FILE_NAME);
        let store = Self { connection: file::open(folder, &path)?, path };
        // Damage within a value escapes SQLite's own check. If it showed only later, the player
        // would go on saving to a file from which nothing can be continued.
        for (text,) in store.rows::<(String,)>("SELECT run FROM saves", [])? {
            store.read_run(&text)?;
        }
        store.leaderboard()?;
        Ok(store)
    }

    /// A store that keeps nothing after it is dropped, to play on when the file cannot be used.
    pub fn in_memory() -> Self {
        let path = PathBuf::from(":memory:");
        let mut connection =
            Connection::open_in_memory().expect("an empty database fits in memory");
        file::prepare(&mut connection, &path).expect("the schema is valid");
        Self { connection, path }
    }

    /// The player's runs in progress, newest first. There are several only if two copies of the
    /// game each saved their own, or a new one was begun without [`Store::give_up`].
    pub fn saves(&self, player: &Player) -> Result<Vec<Save>, StoreError> {
        let rows = self
            .rows("SELECT id, run FROM saves WHERE account IS ? ORDER BY id DESC", [player.id()])?;
        let read = |(id, text): (i64, String)| {
            let run = self.read_run(&text)?;
            Ok(Save { run: run.clone(), stored: Some(StoredRun { id: Some(id), run }) })
        };
        rows.into_iter().map(read).collect()
    }

    /// Stores the run in place of its earlier state. A run that is over goes to the leaderboard
    /// instead.
    ///
    /// Only the state that this save came from is replaced, so what another copy of the game has
    /// saved since then is kept beside it.
    pub fn save(&self, player: &Player, save: &mut Save) -> Result<(), StoreError> {
        if save.stored.as_ref().is_some_and(|stored| stored.run == save.run) {
            return Ok(());
        }
        let earlier = save.stored.as_ref().and_then(|stored| stored.id);
        let id = self.run(|database| {
            let transaction = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
            transaction.execute("DELETE FROM saves WHERE id = ? AND account IS ?", (earlier, player.id()))?;
            let id = match (&save.run.stage, player.id()) {
                (Stage::Over(_), None) => None,
                (Stage::Over(score), Some(account)) => {
                    let insert = "INSERT INTO scores (account, difficulty, level_passed, money) VALUES (?, ?, ?, ?)";
                    transaction.execute(insert, (account, json(&save.run.difficulty), score.level_passed, score.money))?;
                    None
                }
                (_, account) => {
                    transaction.execute("INSERT INTO saves (account, run) VALUES (?, ?)", (account, json(&save.run)))?;
                    Some(transaction.last_insert_rowid())
                }
            };
            transaction.commit().map(|()| id)
        })?;
        save.stored = Some(StoredRun { id, run: save.run.clone() });
        Ok(())
    }

    /// Ends a run where it stands. The levels that it passed still count for the leaderboard.
    pub fn give_up(&self, player: &Player, mut save: Save) -> Result<(), StoreError> {
        save.run.stage = Stage::Over(save.run.score());
        self.save(player, &mut save)
    }

    /// Each account's best run that has ended: by highest level passed, then by money, then by who
    /// was first.
    pub fn leaderboard(&self) -> Result<Vec<Entry>, StoreError> {
        let select = "
            SELECT name, difficulty, level_passed, money FROM (
                SELECT *, row_number() OVER (PARTITION BY account ORDER BY level_passed DESC, money DESC, id) AS place
                FROM scores
            ) AS best JOIN accounts ON accounts.id = account
            WHERE place = 1 ORDER BY level_passed DESC, money DESC, best.id";
        let read = |(name, difficulty, level_passed, money): (String, String, u32, u32)| {
            let (name, difficulty) =
                (Name::new(&name).ok()?, serde_json::from_str(&difficulty).ok()?);
            Some(Entry { name, difficulty, score: Score { level_passed, money } })
        };
        self.rows(select, [])?
            .into_iter()
            .map(read)
            .collect::<Option<_>>()
            .ok_or_else(|| self.damaged())
    }

    /// The setting under `key`, if there is one of this type that can be read.
    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let (value,): (String,) =
            self.rows("SELECT value FROM settings WHERE key = ?", [key]).ok()?.pop()?;
        serde_json::from_str(&value).ok()
    }

    /// Stores a setting, as JSON.
    pub fn set_setting(&self, key: &str, value: &impl Serialize) -> Result<(), StoreError> {
        self.run(|database| {
            database.execute("REPLACE INTO settings (key, value) VALUES (?, ?)", (key, json(value)))
        })?;
        Ok(())
    }

    fn read_run(&self, text: &str) -> Result<Run, StoreError> {
        serde_json::from_str(text).ok().filter(Run::is_sound).ok_or_else(|| self.damaged())
    }

    fn rows<T>(&self, select: &str, parameters: impl Params) -> Result<Vec<T>, StoreError>
    where
        T: for<'row> TryFrom<&'row Row<'row>, Error = rusqlite::Error>,
    {
        self.run(|database| {
            database.prepare(select)?.query_map(parameters, |row| T::try_from(row))?.collect()
        })
    }

    fn run<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        work(&self.connection).map_err(|error| StoreError::from_sqlite(&self.path, error))
    }

    fn damaged(&self) -> StoreError {
        StoreError::Damaged { path: self.path.clone() }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data has a JSON form")
}
