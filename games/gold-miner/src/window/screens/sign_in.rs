//! The first screen: log in, register, or play as a guest.

use ballstorm::app::Language;

use super::menu::Menu;
use super::{Next, Screen, UNDER_LOGO, go, show_logo};
use crate::Name;
use crate::store::Player;
use crate::window::form::Form;
use crate::window::session::Session;
use crate::window::sound::Sound;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Password,
    Repeat,
}

pub struct SignIn {
    is_registering: bool,
    name: String,
    password: String,
    repeat: String,
    remembers_name: bool,
    complaint: Option<String>,
    /// The box that takes the keyboard in the next frame.
    next_field: Option<Field>,
}

impl SignIn {
    pub fn new(session: &Session) -> Self {
        let name = session.settings.remembered_name.clone();
        Self {
            is_registering: false,
            remembers_name: name.is_some(),
            next_field: name.is_some().then_some(Field::Password),
            name: name.unwrap_or_default(),
            password: String::new(),
            repeat: String::new(),
            complaint: None,
        }
    }

    /// Returns whether Enter was pressed in the last box.
    fn show_boxes(&mut self, form: &mut Form) -> bool {
        let mut boxes = vec![
            (Field::Name, form.text_box(form.say("名字", "Name"), &mut self.name)),
            (Field::Password, form.password_box(form.say("密码", "Password"), &mut self.password)),
        ];
        if self.is_registering {
            let label = form.say("再输一次", "Once more");
            boxes.push((Field::Repeat, form.password_box(label, &mut self.repeat)));
        }
        let wanted = self.next_field.take();
        let after_entered = boxes.iter().position(|(_, it)| it.is_entered).map(|index| index + 1);
        for (index, (field, text_box)) in boxes.iter().enumerate() {
            if wanted == Some(*field) || after_entered == Some(index) {
                text_box.take_keyboard();
            }
        }
        after_entered == Some(boxes.len())
    }

    /// A refusal comes with the box that needs putting right.
    fn check(&self, session: &Session) -> Result<Player, (Field, String)> {
        let name = Name::new(&self.name).map_err(|error| (Field::Name, session.refuse(&error)))?;
        if self.is_registering && self.password != self.repeat {
            session.play(Sound::Refusal);
            let words =
                session.language().pick("两次输入的密码不一样。", "The two passwords differ.");
            return Err((Field::Password, words.into()));
        }
        let (outcome, field) = match self.is_registering {
            true => (session.store.register(&name, &self.password), Field::Name),
            false => (session.store.log_in(&name, &self.password), Field::Password),
        };
        outcome.map_err(|error| (field, session.refuse(&error)))
    }

    fn submit(&mut self, session: &mut Session) -> Next {
        match self.check(session) {
            Ok(player) => {
                let name = player.name().filter(|_| self.remembers_name).map(Name::to_string);
                session.change_settings(|settings| settings.remembered_name = name);
                session.player = player;
                go(Menu::new(session))
            }
            Err((field, complaint)) => {
                if field == Field::Password {
                    (self.password, self.repeat) = Default::default();
                }
                (self.next_field, self.complaint) = (Some(field), Some(complaint));
                None
            }
        }
    }
}

impl Screen for SignIn {
    fn name(&self, language: Language) -> &'static str {
        match self.is_registering {
            true => language.pick("注册", "Register"),
            false => language.pick("登录", "Log in"),
        }
    }

    fn show(&mut self, form: &mut Form, session: &mut Session) -> Next {
        show_logo(form);
        let title = self.name(form.language);
        form.panel(title, UNDER_LOGO, 500.0, |form| {
            let is_entered = self.show_boxes(form);
            let label = form.say("记住我的名字", "Remember my name");
            if form.tick_box(label, &mut self.remembers_name) && !self.remembers_name {
                session.change_settings(|settings| settings.remembered_name = None);
            }
            if let Some(complaint) = &self.complaint {
                form.complaint(complaint);
            }
            let submits = form.button(title) || is_entered;
            let other = match self.is_registering {
                true => form.say("我已有账号", "I have an account"),
                false => form.say("注册新账号", "New account"),
            };
            let [switches, is_guest] = form.buttons([other, form.say("游客试玩", "Play as guest")]);
            let [translates, quits] =
                form.buttons([form.say("English", "中文"), form.say("退出", "Quit")]);

            session.is_quitting |= quits;
            if translates {
                session.change_settings(|settings| settings.is_english ^= true);
                self.complaint = None;
            }
            if switches || self.is_registering && form.is_escaped() {
                self.is_registering ^= true;
                (self.next_field, self.complaint) = (Some(Field::Name), None);
            }
            if is_guest {
                session.player = Player::Guest;
                return go(Menu::new(session));
            }
            if !submits {
                return None;
            }
            form.redraw();
            self.submit(session)
        })
    }
}
