//! Opening the store's file, and bringing its schema up to date.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};

use super::StoreError;

/// "Gold" in ASCII. It tells our file from any other program's.
const APPLICATION_ID: i32 = 0x476f_6c64;
/// The script at index n turns version n into version n + 1.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];
/// How long to wait while another copy of the game writes.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// The folder in `GOLD_MINER_DATA`, or else the game's own in the user's data folder.
pub fn default_folder() -> Result<PathBuf, StoreError> {
    let chosen = std::env::var_os("GOLD_MINER_DATA").filter(|folder| !folder.is_empty());
    let usual =
        || directories::BaseDirs::new().map(|folders| folders.data_dir().join("gold-miner"));
    chosen.map(PathBuf::from).or_else(usual).ok_or(StoreError::NoFolder)
}

pub(super) fn open(folder: &Path, path: &Path) -> Result<Connection, StoreError> {
    let unusable =
        |cause: io::Error| StoreError::Unusable { path: path.into(), cause: cause.to_string() };
    create_private(folder, path).map_err(unusable)?;
    let mut connection =
        Connection::open(path).map_err(|error| StoreError::from_sqlite(path, error))?;
    prepare(&mut connection, path)?;
    // A copy that came back from a backup may have lost its permissions.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        // Some file systems have no permissions to set, and the saves still work there.
        fs::set_permissions(path, fs::Permissions::from_mode(0o600)).ok();
    }
    Ok(connection)
}

/// On Windows, the user's data folder is private already.
fn create_private(folder: &Path, path: &Path) -> io::Result<()> {
    let (mut folders, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        file.mode(0o600);
    }
    folders.recursive(true).create(folder)?;
    // Closing a second handle would drop this process's locks on the file, so one that exists is
    // left to SQLite.
    if !fs::exists(path)? {
        file.append(true).create(true).open(path)?;
    }
    Ok(())
}

/// Checks the file, and writes to it only if it is empty or ours, whole and older.
pub(super) fn prepare(connection: &mut Connection, path: &Path) -> Result<(), StoreError> {
    let failed = |error| StoreError::from_sqlite(path, error);
    connection.busy_timeout(BUSY_TIMEOUT).map_err(failed)?;
    connection
        .execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;")
        .map_err(failed)?;
    // The write lock makes two copies that start together take turns.
    let transaction =
        connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
    let number =
        |query| transaction.query_row(query, [], |row| row.get::<_, i32>(0)).map_err(failed);
    let (application, version) =
        (number("PRAGMA application_id")?, number("PRAGMA user_version")? as usize);
    let is_empty = version == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0;
    let is_ours = application == APPLICATION_ID && version > 0;
    if is_ours && version > MIGRATIONS.len() {
        return Err(StoreError::Newer { path: path.into() });
    }
    if !(is_ours || is_empty)
        || number("SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'")? > 0
    {
        return Err(StoreError::Damaged { path: path.into() });
    }
    if version < MIGRATIONS.len() {
        let stamp = format!(
            "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {};",
            MIGRATIONS.len()
        );
        transaction.execute_batch(&(MIGRATIONS[version..].concat() + &stamp)).map_err(failed)?;
    }
    transaction.commit().map_err(failed)
}
