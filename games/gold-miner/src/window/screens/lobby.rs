//! The panels before and after a match: who is in the room, and how they ranked.

use ballstorm::egui::{Rect, vec2};

use super::level::show_controls;
use super::{UNDER_LOGO, show_place};
use crate::net::{Client, InviteCode, Member, Server, Standing};
use crate::window::art::Piece;
use crate::window::form::{Form, Text};
use crate::window::palette::{CREAM, FAINT_INK, GOLD, INK, RED, SHADED_PAPER, SHIRTS};
use crate::window::wording::dollars;

/// Returns whether the player leaves.
pub fn show_lobby(
    form: &mut Form,
    client: &Client,
    code: InviteCode,
    host: Option<&Server>,
) -> bool {
    let lobby = client.lobby();
    let title = match lobby.starts_in {
        Some(seconds) => form.say(format!("{seconds} 秒后开始"), format!("Starting in {seconds}")),
        None => form.say("等待玩家", "Waiting for players").into(),
    };
    form.panel(&title, 110.0, 640.0, |form| {
        let (address, seconds) = (code.address, lobby.seconds);
        form.small_print(&form.say(
            format!("邀请码（{address}，比赛 {seconds} 秒）"),
            format!("Invite code ({address}, a match of {seconds} seconds)"),
        ));
        let row = form.row(64.0);
        form.plate(row, 12.0, CREAM);
        form.text(code.grouped(), row.center(), Text::plain(38.0, INK).within(row.width() - 24.0));
        if form.button(form.say("复制邀请码", "Copy the code")) {
            form.copy(code.grouped());
        }
        for seat in 0..lobby.seats {
            show_seat(form, seat, lobby.players.get(seat), seat == client.seat());
        }
        if let Some(server) = host {
            let labels = form.say(
                ["添加机器人", "移除机器人", "现在开始"],
                ["Add a bot", "Remove a bot", "Start now"],
            );
            match form.buttons(labels) {
                [true, ..] => server.add_bot(),
                [_, true, _] => server.remove_bot(),
                [.., true] => server.start_now(),
                _ => {}
            }
            if lobby.players.len() < 2 {
                form.small_print(
                    form.say("至少两名玩家才能开始。", "A match needs at least two players."),
                );
            }
        }
        show_controls(form);
        form.button(form.say("离开房间", "Leave the room")) || form.is_escaped()
    })
}

fn show_seat(form: &mut Form, seat: usize, member: Option<&Member>, is_own: bool) {
    let row = form.row(42.0);
    let Some(member) = member else {
        form.fill(row, 10.0, SHADED_PAPER);
        return form.text(
            form.say("空位", "Free seat"),
            row.center(),
            Text::plain(19.0, FAINT_INK),
        );
    };
    show_player(form, row, seat, member.name.as_str(), is_own);
    let role = if member.is_bot { form.say("机器人", "Bot") } else { "" };
    let role = if is_own { form.say("你", "You") } else { role };
    form.text(role, row.right_center() - vec2(16.0, 0.0), Text::plain(18.0, FAINT_INK).right());
}

/// A row with a player's face on their colour, and their name.
fn show_player(form: &Form, row: Rect, seat: usize, name: &str, is_own: bool) {
    form.fill(row, 10.0, if is_own { GOLD } else { SHADED_PAPER });
    let badge = row.with_max_x(row.left() + 56.0);
    form.fill(badge, 10.0, SHIRTS[seat]);
    form.icon(Piece::CalmHead, badge.center(), 0.55);
    form.text(
        name,
        badge.right_center() + vec2(14.0, 0.0),
        Text::plain(22.0, INK).left().within(250.0),
    );
}

/// From 0. Players with the same money share a place.
fn place(ranking: &[Standing], own: &Standing) -> usize {
    ranking.iter().filter(|other| other.money > own.money).count()
}

pub fn has_won(ranking: &[Standing], seat: usize) -> bool {
    ranking.iter().any(|standing| standing.seat == seat && place(ranking, standing) == 0)
}

/// Returns whether the player leaves.
pub fn show_ranking(form: &mut Form, client: &Client, ranking: &[Standing]) -> bool {
    let has_won = has_won(ranking, client.seat());
    let title = if has_won {
        form.say("你赢了！", "You win!")
    } else {
        form.say("比赛结果", "Ranking")
    };
    form.panel(title, UNDER_LOGO, 640.0, |form| {
        for standing in ranking {
            let (row, seat) = (form.row(52.0), standing.seat);
            show_place(form, place(ranking, standing), row.left_center() + vec2(20.0, 0.0));
            let row = row.with_min_x(row.left() + 48.0);
            show_player(form, row, seat, standing.name.as_str(), seat == client.seat());
            let from_right = |x: f32| row.right_center() - vec2(x, 0.0);
            form.text(dollars(standing.money), from_right(16.0), Text::plain(26.0, INK).right());
            if client.lobby().players.get(seat).is_some_and(|member| member.has_left) {
                form.text(
                    form.say("已离开", "left"),
                    from_right(130.0),
                    Text::plain(17.0, RED).right(),
                );
            }
        }
        form.back_button()
    })
}
