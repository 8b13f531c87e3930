//! Accounts, saves and the leaderboard, in real files.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gold_miner::bot::{self, Bot};
use gold_miner::rules::*;
use gold_miner::store::{FILE_NAME, Player, Save, Store, StoreError};
use gold_miner::{Name, NameError};
use tempfile::{TempDir, tempdir};

use crate::name;

const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.sqlite");

fn folder_with(bytes: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(FILE_NAME), bytes).unwrap();
    folder
}

fn game_of(run: &mut Run) -> &mut Game {
    let Stage::Level(game) = &mut run.stage else { panic!("the run is not in a level") };
    game
}

fn runs(store: &Store, player: &Player) -> Vec<Run> {
    store.saves(player).unwrap().into_iter().map(|save| save.run).collect()
}

fn finish(store: &Store, player: &Player, level_passed: u32, money: u32) {
    let mut save = Save::new(Run::new(Difficulty::Normal, 0));
    store.save(player, &mut save).unwrap();
    save.run.stage = Stage::Over(Score { level_passed, money });
    store.save(player, &mut save).unwrap();
}

#[test]
fn names_are_tidied_and_limited() {
    assert_eq!(name("\u{3000}Zoe\u{308} ").as_str(), "Zoë");
    assert!(Name::new(&"矿".repeat(16)).is_ok());
    assert_eq!(Name::new(&"矿".repeat(17)), Err(NameError::TooLong));
    assert_eq!(Name::new(" "), Err(NameError::Empty));
    for text in ["a\nb", "a\u{1b}[2J", "a\u{202e}b", "\u{200b}"] {
        assert_eq!(Name::new(text), Err(NameError::Unprintable));
    }
}

#[test]
fn accounts_need_their_password_which_is_stored_only_as_a_salted_hash() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let names = ["王小明", "'); DROP TABLE--"].map(name);
    let players = names.each_ref().map(|name| store.register(name, "open sesame").unwrap());
    assert_eq!(store.register(&names[0], "other"), Err(StoreError::NameTaken));
    assert_eq!(store.register(&name("new"), ""), Err(StoreError::EmptyPassword));
    assert_eq!(store.register(&name("new"), &"x".repeat(257)), Err(StoreError::LongPassword));
    assert_eq!(store.log_in(&names[0], "Open sesame"), Err(StoreError::WrongLogin));
    assert_eq!(store.log_in(&name("nobody"), "open sesame"), Err(StoreError::WrongLogin));
    assert_eq!(store.log_in(&names[0], "ｏｐｅｎ sesame").as_ref(), Ok(&players[0]));
    assert_eq!(store.log_in(&names[1], "open sesame").as_ref(), Ok(&players[1]));

    let path = folder.path().join(FILE_NAME);
    assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("sesame"));
    let count =
        "SELECT count(DISTINCT password_hash) FROM accounts WHERE password_hash LIKE '$argon2id$%'";
    assert_eq!(
        rusqlite::Connection::open(path).unwrap().query_row(count, [], |row| row.get(0)),
        Ok(2)
    );
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_the_store() {
    use std::os::unix::fs::PermissionsExt;
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let restored = folder_with(VERSION_1);
    let new = restored.path().join("new");
    for folder in [restored.path(), &new] {
        Store::open(folder).unwrap();
        assert_eq!(mode(&folder.join(FILE_NAME)), 0o600);
    }
    assert_eq!(mode(&new), 0o700);
}

#[test]
fn a_level_goes_on_exactly_from_any_moment() {
    let store = Store::in_memory();
    let mut save = Save::new(Run::new(Difficulty::Hard, 5));
    let mut items = ItemBar::default();
    Item::ALL.into_iter().for_each(|item| items[item].count = 3);
    *game_of(&mut save.run) = Game::new_level(Difficulty::Hard, 8, 5, 0, items);
    let mut unbroken = game_of(&mut save.run).clone();
    let mut bot = Bot::new(0, 5);
    while !unbroken.is_over() {
        if unbroken.ticks.is_multiple_of(7) {
            store.save(&Player::Guest, &mut save).unwrap();
            save = store.saves(&Player::Guest).unwrap().remove(0);
        }
        let presses = Vec::from_iter(bot.decide(&unbroken));
        assert_eq!(game_of(&mut save.run).tick(&presses), unbroken.tick(&presses));
        assert_eq!(*game_of(&mut save.run), unbroken);
    }
    assert_eq!(runs(&store, &Player::Guest).len(), 1);
}

#[test]
fn the_leaderboard_has_each_accounts_best_by_level_and_then_money() {
    let store = Store::in_memory();
    let [ann, bo, cy] = ["Ann", "Bo", "Cy"].map(|text| store.register(&name(text), "x").unwrap());
    for (player, level, money) in
        [(&ann, 3, 900), (&ann, 2, 9000), (&bo, 4, 10), (&cy, 3, 950), (&Player::Guest, 9, 9)]
    {
        finish(&store, player, level, money);
        assert_eq!(runs(&store, player), []);
    }
    let board = || {
        store
            .leaderboard()
            .unwrap()
            .into_iter()
            .map(|it| (it.name, it.score.money))
            .collect::<Vec<_>>()
    };
    assert_eq!(board(), [(name("Bo"), 10), (name("Cy"), 950), (name("Ann"), 900)]);

    let mut save = Save::new(Run::new(Difficulty::Easy, 0));
    save.run.level = 6;
    store.save(&ann, &mut save).unwrap();
    assert_eq!((runs(&store, &bo), runs(&store, &Player::Guest)), (vec![], vec![]));
    store.give_up(&ann, save).unwrap();
    assert_eq!((board().remove(0), runs(&store, &ann)), ((name("Ann"), 0), vec![]));
}

#[test]
fn two_copies_that_continue_one_run_keep_both_results() {
    let folder = tempdir().unwrap();
    let copies = [(); 3].map(|()| Store::open(folder.path()).unwrap());
    copies[0].save(&Player::Guest, &mut Save::new(Run::new(Difficulty::Easy, 0))).unwrap();
    let mut saves = copies.each_ref().map(|store| store.saves(&Player::Guest).unwrap().remove(0));
    bot::play_out(game_of(&mut saves[0].run), 0);
    game_of(&mut saves[1].run).tick(&[]);
    // The third has not played, and so adds nothing.
    for (store, save) in copies.iter().zip(&mut saves) {
        store.save(&Player::Guest, save).unwrap();
    }
    assert_eq!(runs(&copies[0], &Player::Guest), [saves[1].run.clone(), saves[0].run.clone()]);
}

/// Saves ever later levels and reports each, until it is killed.
fn save_for_ever(folder: &Path, seed: u64) -> ! {
    let store = Store::open(folder).unwrap();
    let mut save = Save::new(Run::new(Difficulty::ALL[seed as usize], seed));
    loop {
        let start = Instant::now();
        store.save(&Player::Guest, &mut save).unwrap();
        // A real copy leaves the file free. However slow the disk, the other must get its turn.
        std::thread::sleep(start.elapsed().min(Duration::from_millis(200)));
        // The kill follows a report, so it falls within the next save.
        println!("\nsaved {}", save.run.level);
        save.run.level += 1;
    }
}

#[test]
fn copies_that_start_together_and_are_killed_lose_nothing() {
    if let (Some(folder), Ok(seed)) =
        (std::env::var_os("SAVER_FOLDER"), std::env::var("SAVER_SEED"))
    {
        save_for_ever(folder.as_ref(), seed.parse().unwrap());
    }
    for round in 1..=6 {
        let folder = tempdir().unwrap();
        let mut savers = ["0", "1"].map(|seed| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command.args(["copies_that_start_together", "--nocapture"]).stdout(Stdio::piped());
            command.env("SAVER_FOLDER", folder.path()).env("SAVER_SEED", seed).spawn().unwrap()
        });
        let reported = savers.each_mut().map(|saver| {
            let lines = BufReader::new(saver.stdout.take().unwrap()).lines().map_while(Result::ok);
            let mut levels =
                lines.filter_map(|line| line.strip_prefix("saved ")?.parse::<u32>().ok());
            let level = levels.nth(round).unwrap();
            std::thread::sleep(Duration::from_micros(700) * round as u32);
            saver.kill().unwrap();
            saver.wait().unwrap();
            levels.last().unwrap_or(level)
        });
        let mut runs = runs(&Store::open(folder.path()).unwrap(), &Player::Guest);
        runs.sort_by_key(|run| run.difficulty);
        assert_eq!(runs.len(), 2);
        assert!(
            runs.iter().zip(reported).all(|(run, level)| (level..=level + 1).contains(&run.level))
        );
    }
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_untouched() {
    let changed = |sql: &str| {
        let folder = folder_with(VERSION_1);
        rusqlite::Connection::open(folder.path().join(FILE_NAME))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
        fs::read(folder.path().join(FILE_NAME)).unwrap()
    };
    let mut scribbled = VERSION_1.to_vec();
    scribbled[4096..8192].fill(0xAA);
    let damaged = [
        b"not a database at all".to_vec(),
        VERSION_1[..VERSION_1.len() / 2].to_vec(),
        scribbled,
        changed("PRAGMA application_id = 0"),
        changed("UPDATE saves SET run = substr(run, 1, 99)"),
        changed("UPDATE saves SET run = json_set(run, '$.level', 0)"),
        changed("UPDATE saves SET run = '' WHERE account IS NOT NULL"),
        changed("UPDATE saves SET run = json_replace(run, '$.stage.level.mode', 'match')"),
        changed("UPDATE scores SET money = -1"),
    ];
    let newer = changed("PRAGMA user_version = 99");
    for bytes in damaged.iter().chain([&newer]) {
        let folder = folder_with(bytes);
        let path = folder.path().join(FILE_NAME);
        let error = Store::open(folder.path()).err().expect("the file is refused");
        assert!(error.to_string().contains(path.to_str().unwrap()));
        assert_eq!(fs::read(&path).unwrap(), *bytes);
        assert_eq!(
            error,
            if *bytes == newer { StoreError::Newer { path } } else { StoreError::Damaged { path } }
        );
    }
}

/// The fixture was written by the first release, and is never written again.
#[test]
fn a_version_1_file_opens_whole() {
    let folder = folder_with(VERSION_1);
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(store.setting("example"), Some(0.5));
    let entry = store.leaderboard().unwrap().remove(0);
    assert_eq!((entry.name, entry.difficulty), (name("王小明"), Difficulty::Normal));
    assert_eq!(entry.score, Score { level_passed: 7, money: 12_345 });

    // Whatever later releases add, each stored value must come back under its name.
    fn holds(now: &serde_json::Value, stored: &serde_json::Value) -> bool {
        match (now.as_array(), stored) {
            (_, serde_json::Value::Object(fields)) => {
                fields.iter().all(|(key, value)| holds(&now[key], value))
            }
            (Some(now), serde_json::Value::Array(stored)) => {
                now.len() >= stored.len()
                    && now.iter().zip(stored).all(|(now, stored)| holds(now, stored))
            }
            _ => now == stored,
        }
    }
    let player = store.log_in(&name("王小明"), "open sesame").unwrap();
    let mut loaded = [runs(&store, &player), runs(&store, &Player::Guest)].concat();
    let copy = folder_with(VERSION_1);
    let original = rusqlite::Connection::open(copy.path().join(FILE_NAME)).unwrap();
    let mut select =
        original.prepare("SELECT run FROM saves ORDER BY account IS NULL, id DESC").unwrap();
    let stored: Vec<String> =
        select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert_eq!((loaded.len(), stored.len()), (6, 6));
    for (run, stored) in loaded.iter_mut().zip(stored) {
        let now = serde_json::to_string(run).unwrap();
        assert!(
            holds(&serde_json::from_str(&now).unwrap(), &serde_json::from_str(&stored).unwrap()),
            "{now}\n{stored}"
        );
        run.advance();
        bot::play_out(game_of(run), 0);
    }
}
