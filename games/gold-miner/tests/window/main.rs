//! The real window, driven as a player would. What it did is read from its store.
#![cfg(target_os = "linux")]

mod driver;

use std::net::{Ipv4Addr, SocketAddrV4};

use ballstorm::Color;
use driver::desktop::{Desktop, Window, eventually};
use driver::{click, data_folder, enter_as_guest, reach, screen, store};
use gold_miner::Name;
use gold_miner::net::{Room, Server};
use gold_miner::rules::{Difficulty, Game, Item, Score, Stage};
use gold_miner::store::{FILE_NAME, Player, Save};

const NAME: &str = "dusty";
const PASSWORD: &str = "nugget";
const HIGHLIGHT: Color = Color::rgb(0xff, 0xd0, 0x2e);

fn desktop() -> Desktop {
    Desktop::new(1400, 850).with_window_manager()
}

fn start<'a>(desktop: &'a Desktop, arguments: &str) -> Window<'a> {
    desktop.open(&mut desktop.program(arguments))
}

/// Closes the window as its title bar's button does.
#[track_caller]
fn close(mut window: Window) {
    window.send("key alt+F4");
    assert!(eventually("the game ends", || window.process.0.try_wait().unwrap()).success());
}

/// Sends input, and waits until this row of the first screen has the keyboard, which lights its edge.
#[track_caller]
fn reach_row(window: &Window, input: &str, row: u32) {
    let place =
        window.send(&format!("mousemove --window WINDOW 0 0 getmouselocation --shell {input}"));
    let mut origin =
        place.lines().map(|line| line.split_once('=').unwrap().1.parse::<u32>().unwrap());
    let (x, y) = (origin.next().unwrap() + 544, origin.next().unwrap() + 266 + 54 * row);
    eventually("the row is lit", || {
        (window.desktop.screen().pixel(x, y) == HIGHLIGHT).then_some(())
    });
}

#[track_caller]
fn enter_in_row(window: &Window, row: u32, text: &str) {
    reach_row(window, "", row);
    window.send(&format!("type {text}"));
    window.send("key Return");
}

/// The name is remembered, so the password box has the keyboard.
fn log_in_and_continue(window: &Window) {
    reach(window, "", "登录");
    enter_in_row(window, 1, PASSWORD);
    reach(window, "", "主菜单");
    reach(window, "key Return", "暂停");
    reach(window, "key Return", "挖矿中");
}

struct Account<'a> {
    desktop: &'a Desktop,
    player: Player,
}

impl Account<'_> {
    fn save(&self) -> Save {
        let mut saves = store(self.desktop).saves(&self.player).unwrap();
        assert_eq!(saves.len(), 1);
        saves.remove(0)
    }

    fn game(&self) -> Game {
        let Stage::Level(game) = self.save().run.stage else { panic!("the run is in no level") };
        game
    }

    /// Stands in for a minute of play.
    fn change_game(&self, change: impl FnOnce(&mut Game)) {
        let (mut save, mut game) = (self.save(), self.game());
        change(&mut game);
        save.run.stage = Stage::Level(game);
        store(self.desktop).save(&self.player, &mut save).unwrap();
    }

    /// Lets the level run until a pause finds that it has moved on, and gives it as it then is.
    fn play_on(&self, window: &Window, ticks: u32) -> Game {
        eventually("the level moves on", || {
            reach(window, "key p", "暂停");
            let game = Some(self.game()).filter(|game| game.ticks > ticks);
            reach(window, "key p", "挖矿中");
            game
        })
    }
}

#[test]
fn a_player_registers_wins_shops_quits_continues_and_is_ranked() {
    let desktop = desktop();
    let window = start(&desktop, "");
    reach(&window, "", "登录");
    reach_row(&window, &click(560, 370), 2);
    reach(&window, &click(530, 484), "注册");
    for (row, text) in (0..).zip([NAME, PASSWORD, PASSWORD]) {
        enter_in_row(&window, row, text);
    }
    reach(&window, "", "主菜单");
    reach(&window, "key Return", "选择难度");
    reach(&window, "key Return", "准备");
    reach(&window, "key Return", "挖矿中");
    close(window);

    let player = store(&desktop).log_in(&Name::new(NAME).unwrap(), PASSWORD).unwrap();
    let account = Account { desktop: &desktop, player };
    let goal = Difficulty::Easy.goal(1);
    account.change_game(|game| (game.miners[0].money, game.ticks) = (goal - 1, game.ticks.max(1)));

    // A click there fires the hook until the goal is reached, and then finishes the level.
    let window = start(&desktop, "");
    log_in_and_continue(&window);
    eventually("the level is won", || {
        window.send(&click(980, 40));
        (screen(&window) == "过关！").then_some(())
    });
    let earned = account.save().run.score().money;
    assert!(earned >= goal);
    reach(&window, "key Return", "商店");
    window.send(&click(140, 400));
    let left = eventually("it is paid", || {
        Some(account.save().run.score().money).filter(|&it| it < earned)
    });
    reach(&window, &click(1080, 650), "准备");
    reach(&window, "key Return", "挖矿中");
    account.play_on(&window, 0);
    close(window);

    let mut expected = account.game();
    assert_eq!(
        (expected.miners[0].money, expected.miners[0].items[Item::Dynamite].count),
        (left, 1)
    );
    let window = start(&desktop, "");
    log_in_and_continue(&window);
    let continued = account.play_on(&window, expected.ticks);
    while expected.ticks < continued.ticks {
        expected.tick(&[]);
    }
    assert_eq!(continued, expected);
    close(window);

    account.change_game(|game| game.ticks_left = 30);
    let window = start(&desktop, "");
    log_in_and_continue(&window);
    reach(&window, "", "游戏结束");
    reach(&window, "key Return", "排行榜");
    let [entry] = &store(&desktop).leaderboard().unwrap()[..] else { panic!("one run is ranked") };
    assert_eq!((entry.name.as_str(), entry.score), (NAME, Score { level_passed: 1, money: left }));
    assert!(store(&desktop).saves(&account.player).unwrap().is_empty());
    reach(&window, "key Escape", "主菜单");
}

#[test]
fn a_small_window_is_clicked_where_it_is_drawn_and_keeps_its_language() {
    let desktop = desktop();
    let window = start(&desktop, "");
    reach(&window, "", "登录");
    let lit = || desktop.screen().pixels.iter().filter(|&&pixel| pixel == HIGHLIGHT).count();
    let lit_at_full_size = lit();
    window.send("windowsize --sync WINDOW 640 600");
    eventually("it is drawn smaller", || (1..lit_at_full_size / 2).contains(&lit()).then_some(()));
    // The field is at half size, under a bar of 120 pixels.
    reach(&window, &click(530 / 2, 120 + 546 / 2), "Log in");
    close(window);
    reach(&start(&desktop, ""), "", "Log in");
}

#[test]
fn a_damaged_store_is_reported_and_left_alone() {
    let desktop = desktop();
    let path = data_folder(desktop.folder()).join(FILE_NAME);
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(&path, "These are someone's notes.").unwrap();
    let window = start(&desktop, "");
    reach(&window, "", "存档出了问题");
    window.send("key Escape");
    enter_as_guest(&window);
    reach(&window, "key Return", "选择难度");
    reach(&window, "key Return", "准备");
    close(window);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "These are someone's notes.");
}

fn join_room(desktop: &Desktop, seconds: u32) -> (Server, Window<'_>) {
    let listen = SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0);
    let server = Server::start(Room { listen, players: 2, seconds }).unwrap();
    let window = start(desktop, &format!("join {} --name 矿工", server.code()));
    reach(&window, "", "房间");
    (server, window)
}

#[test]
fn a_hidden_window_stays_in_its_match_to_the_ranking() {
    let desktop = desktop();
    let (server, window) = join_room(&desktop, 3);
    window.send("windowminimize --sync WINDOW");
    server.add_bot();
    assert!(server.wait().iter().any(|standing| standing.name.as_str() == "矿工"));
    window.restore();
    reach(&window, "", "比赛结果");
    reach(&window, "key Return", "主菜单");
}

#[test]
fn a_lost_host_is_reported() {
    let desktop = desktop();
    let (server, window) = join_room(&desktop, 600);
    server.add_bot();
    reach(&window, "", "比赛中");
    drop(server);
    reach(&window, "", "连接断开");
}
