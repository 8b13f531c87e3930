//! The `gold-miner` program.

use std::error::Error;
use std::io::{self, Write};
use std::net::SocketAddrV4;
use std::process::ExitCode;
use std::thread;

use clap::{Parser, Subcommand, value_parser};
use gold_miner::Name;
use gold_miner::bot::{self, Bot};
use gold_miner::net::{self, Client, InviteCode, Phase, Room, Server, Standing};
use gold_miner::rules::{Difficulty, Kind, Run, Thing};
use serde_json::{Value, json};

type Outcome = Result<(), Box<dyn Error>>;

/// Fish for treasure with a swinging hook. With no command, the game opens in a window.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Let a bot play one level with no window, and print the result as JSON
    Simulate {
        /// The table of levels
        #[arg(long, default_value = "normal", ignore_case = true)]
        difficulty: Difficulty,
        /// The level. The bot starts with the goal of the one before as its money, and no items
        #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=i64::from(Run::MAX_LEVEL)))]
        level: u32,
        /// The same seed gives the same game
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Host one match with no window: print its invite code, and at the end its ranking as JSON
    ///
    /// The link is not encrypted. It is meant for a local network or a VPN.
    Serve {
        /// An IPv4 address of this machine, and a port or 0 for a free one [default: the local
        /// network's]
        #[arg(long, value_name = "ADDRESS:PORT", value_parser = parse_address)]
        listen: Option<SocketAddrV4>,
        /// The match starts when this many have joined: 2 or 3
        #[arg(long, value_name = "N", default_value_t = 3)]
        players: usize,
        /// How many of those seats bots take
        #[arg(long, value_name = "N", default_value_t = 0)]
        bots: usize,
        /// How long the match lasts
        #[arg(long, value_name = "S", default_value_t = 120)]
        seconds: u32,
    },
    /// Join a match
    Join {
        /// The host's invite code. Letter case, spaces and dashes do not count
        #[arg(required = true)]
        code: Vec<String>,
        /// The name that the others see
        #[arg(long)]
        name: Option<Name>,
        /// Let a bot play with no window, and print the ranking as JSON
        #[arg(long)]
        bot: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        None => open_window(None),
        Some(Command::Simulate { difficulty, level, seed }) => simulate(difficulty, level, seed),
        Some(Command::Serve { listen, players, bots, seconds }) => {
            serve(listen, players, bots, seconds)
        }
        Some(Command::Join { code, name, bot }) => match code.concat().parse::<InviteCode>() {
            Ok(code) if bot => join_as_bot(code, name),
            Ok(code) => open_window(Some((code, name))),
            Err(error) => Err(error.into()),
        },
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "window")]
fn open_window(invitation: Option<(InviteCode, Option<Name>)>) -> Outcome {
    use gold_miner::window::{self, Invitation};
    window::run(invitation.map(|(code, name)| Invitation { code, name }))
}

#[cfg(not(feature = "window"))]
fn open_window(_invitation: Option<(InviteCode, Option<Name>)>) -> Outcome {
    Err("this build has no window: use simulate, serve or join --bot".into())
}

fn simulate(difficulty: Difficulty, level: u32, seed: u64) -> Outcome {
    let describe = |thing: &Thing| {
        let is_rock = matches!(thing.kind, Kind::SmallRock | Kind::LargeRock);
        let kind = if is_rock { json!("rock") } else { json!(thing.kind) };
        json!({ "kind": kind, "x": thing.at.x, "y": thing.at.y, "radius": thing.radius(), "worth": thing.worth() })
    };
    let mut game = bot::trial(difficulty, level, seed);
    let things: Vec<Value> = game.things.iter().map(describe).collect();
    bot::play_out(&mut game, seed);
    let (won, money) = (game.has_reached_goal(), game.miners[0].money);
    print(json!({ "won": won, "money": money, "goal": game.goal(), "things": things }))
}

fn parse_address(text: &str) -> Result<SocketAddrV4, &'static str> {
    text.replacen("localhost:", "127.0.0.1:", 1).parse().map_err(
        |_| "give an IPv4 address and a port, as in 192.168.1.20:0, where 0 picks a free one",
    )
}

fn serve(listen: Option<SocketAddrV4>, players: usize, bots: usize, seconds: u32) -> Outcome {
    if bots > 0 && bots >= players {
        return Err("--bots must be less than --players, to leave a seat for someone".into());
    }
    let likeliest = || SocketAddrV4::new(net::interfaces()[0].address, 0);
    let server =
        Server::start(Room { listen: listen.unwrap_or_else(likeliest), players, seconds })?;
    (0..bots).for_each(|_| server.add_bot());
    print(server.code())?;
    let address = server.code().address;
    eprintln!("Waiting for players on {address}.");
    if address.ip().is_loopback() {
        eprintln!("Only players on this machine can join.");
    }
    if listen.is_none_or(|listen| listen.ip().is_unspecified()) {
        for other in net::interfaces() {
            if other.address != *address.ip() && !other.address.is_loopback() {
                eprintln!("To host on {} instead, pass --listen {}:0", other.name, other.address);
            }
        }
    }
    eprintln!("The link is not encrypted: use it on a local network or a VPN.");
    print_ranking(&server.wait())
}

fn join_as_bot(code: InviteCode, name: Option<Name>) -> Outcome {
    let mut client = Client::join(code, name.map_or_else(|| Name::new("Bot"), Ok)?);
    let mut bot = None;
    loop {
        client.update();
        match client.phase() {
            Phase::Finished(ranking) => return print_ranking(ranking),
            Phase::Failed(error) => return Err((*error).into()),
            Phase::Connecting | Phase::Lobby | Phase::Playing => {}
        }
        if let Some(game) = client.game()
            && let Some(press) = bot
                .get_or_insert_with(|| Bot::new(client.seat(), code.secret().into()))
                .decide(game)
        {
            client.press(press.input);
        }
        thread::sleep(net::TICK / 2);
    }
}

fn print_ranking(ranking: &[Standing]) -> Outcome {
    print(json!({ "ranking": ranking }))
}

/// A reader that has taken what it wanted and gone, as `head -1` does, is no failure.
fn print(line: impl std::fmt::Display) -> Outcome {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
