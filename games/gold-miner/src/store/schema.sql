-- Version 1 of the store. It never changes: a later version is a script that runs after this one.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- Argon2id in the PHC string format, which holds the salt and the costs.
    password_hash TEXT NOT NULL
) STRICT;

-- Runs in progress. Saving replaces a row with one whose id has never been used.
CREATE TABLE saves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL for the guest.
    account INTEGER REFERENCES accounts,
    -- A `Run` as JSON.
    run TEXT NOT NULL
) STRICT;

-- Runs that have ended.
CREATE TABLE scores (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    -- As JSON.
    difficulty TEXT NOT NULL,
    level_passed INTEGER NOT NULL,
    money INTEGER NOT NULL
) STRICT;

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    -- As JSON.
    value TEXT NOT NULL
) STRICT;
