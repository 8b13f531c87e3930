//! The forms that open a room or join one.

use std::net::SocketAddrV4;

use ballstorm::app::Language;

use super::menu::Menu;
use super::room::Room;
use super::{Next, Screen, UNDER_LOGO, go, show_logo};
use crate::Name;
use crate::net::{self, Interface, InviteCode, Server};
use crate::window::form::Form;
use crate::window::session::Session;

const SEATS: [usize; 2] = [3, 2];
const SECONDS: [u32; 4] = [120, 180, 300, 60];

/// The end of both forms. Returns whether the player goes ahead, and whether back.
fn show_ending(form: &mut Form, complaint: Option<&str>, action: &str) -> (bool, bool) {
    form.small_print(form.say(
        "连接没有加密，请只在局域网或 VPN 中使用。",
        "The link is not encrypted. Use it on a local network or a VPN.",
    ));
    if let Some(complaint) = complaint {
        form.complaint(complaint);
    }
    (form.button(action), form.back_button())
}

pub struct Host {
    name: String,
    interfaces: Vec<Interface>,
    /// These three are places in their lists.
    interface: usize,
    seats: usize,
    seconds: usize,
    complaint: Option<String>,
}

impl Host {
    pub fn new(session: &Session) -> Self {
        Self {
            name: session.player_name().into(),
            interfaces: net::interfaces(),
            interface: 0,
            seats: 0,
            seconds: 0,
            complaint: None,
        }
    }

    fn open(&self, session: &Session) -> Result<Room, String> {
        let name = Name::new(&self.name).map_err(|error| session.refuse(&error))?;
        let listen = SocketAddrV4::new(self.interfaces[self.interface].address, 0);
        let room = net::Room { listen, players: SEATS[self.seats], seconds: SECONDS[self.seconds] };
        Ok(Room::host(Server::start(room).map_err(|error| session.refuse(&error))?, name))
    }
}

impl Screen for Host {
    fn name(&self, language: Language) -> &'static str {
        language.pick("创建房间", "Host a match")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        let (opens, leaves) = form.panel(self.name(form.language), UNDER_LOGO, 600.0, |form| {
            let Interface { name, address } = &self.interfaces[self.interface];
            let place = if address.is_loopback() {
                form.say("仅本机", "this computer only")
            } else {
                name
            };
            let shown = format!("{address} ({place})");
            form.choice(
                form.say("地址", "Address"),
                &shown,
                &mut self.interface,
                self.interfaces.len(),
            );
            let shown = SEATS[self.seats].to_string();
            form.choice(form.say("人数", "Players"), &shown, &mut self.seats, SEATS.len());
            let shown = format!("{} {}", SECONDS[self.seconds], form.say("秒", "seconds"));
            form.choice(form.say("时长", "Length"), &shown, &mut self.seconds, SECONDS.len());
            let is_entered = form.text_box(form.say("名字", "Name"), &mut self.name).is_entered;
            let action = form.say("创建", "Open the room");
            let (opens, leaves) = show_ending(form, self.complaint.as_deref(), action);
            (opens || is_entered, leaves)
        });
        match opens.then(|| self.open(session)) {
            Some(Ok(room)) => return go(room),
            Some(Err(complaint)) => self.complaint = Some(complaint),
            None => {}
        }
        if leaves { go(Menu::new(session)) } else { None }
    }
}

pub struct Join {
    name: String,
    code: String,
    complaint: Option<String>,
}

impl Join {
    pub fn new(session: &Session, code: String) -> Self {
        Self { name: session.player_name().into(), code, complaint: None }
    }

    fn join(&self, session: &Session) -> Result<Room, String> {
        let code = self.code.parse::<InviteCode>().map_err(|error| session.refuse(&error))?;
        Ok(Room::join(code, Name::new(&self.name).map_err(|error| session.refuse(&error))?))
    }
}

impl Screen for Join {
    fn name(&self, language: Language) -> &'static str {
        language.pick("加入房间", "Join a match")
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        let (joins, leaves) = form.panel(self.name(form.language), UNDER_LOGO, 600.0, |form| {
            let code = form.text_box(form.say("邀请码", "Invite code"), &mut self.code);
            let name = form.text_box(form.say("名字", "Name"), &mut self.name);
            let (joins, leaves) =
                show_ending(form, self.complaint.as_deref(), form.say("加入", "Join"));
            (joins || code.is_entered || name.is_entered, leaves)
        });
        match joins.then(|| self.join(session)) {
            Some(Ok(room)) => return go(room),
            Some(Err(complaint)) => self.complaint = Some(complaint),
            None => {}
        }
        if leaves { go(Menu::new(session)) } else { None }
    }
}
