//! The addresses that this machine can host on. Listing them sends nothing.

use std::net::Ipv4Addr;

/// A network interface with an IPv4 address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The system's name for it.
    pub name: String,
    /// Its address.
    pub address: Ipv4Addr,
}

/// The interfaces that are up, the likeliest home network first. Loopback is always there, and
/// last.
pub fn interfaces() -> Vec<Interface> {
    choices(if_addrs::get_if_addrs().unwrap_or_default())
}

fn choices(listed: Vec<if_addrs::Interface>) -> Vec<Interface> {
    let mut found: Vec<Interface> = listed
        .into_iter()
        .filter(|interface| interface.is_oper_up() && !interface.is_loopback())
        .filter_map(|interface| match interface.addr {
            if_addrs::IfAddr::V4(address) => {
                Some(Interface { name: interface.name, address: address.ip })
            }
            if_addrs::IfAddr::V6(_) => None,
        })
        .collect();
    found.sort_by_key(|interface| match interface.address.octets() {
        [192, 168, ..] => 0,
        [10, ..] => 1,
        // Bridges for containers are usually in this range.
        [172, 16..=31, ..] => 2,
        _ => 3,
    });
    found.push(Interface { name: "loopback".into(), address: Ipv4Addr::LOCALHOST });
    found
}

// On Windows, a listed interface has one more field.
#[cfg(all(test, unix))]
mod tests {
    use if_addrs::{IfAddr, IfOperStatus, Ifv4Addr};

    use super::*;

    fn listed(name: &str, ip: [u8; 4], oper_status: IfOperStatus) -> if_addrs::Interface {
        let netmask = Ipv4Addr::new(255, 255, 255, 0);
        if_addrs::Interface {
            name: name.into(),
            addr: IfAddr::V4(Ifv4Addr { ip: ip.into(), netmask, prefixlen: 24, broadcast: None }),
            index: None,
            oper_status,
            is_p2p: false,
            mac_addr: None,
        }
    }

    #[test]
    fn an_idle_bridge_is_left_out_and_the_home_network_comes_first() {
        // Linux and macOS list an interface that is not running as unknown, never as down.
        let found = choices(vec![
            listed("lo", [127, 0, 0, 1], IfOperStatus::Up),
            listed("virbr0", [192, 168, 122, 1], IfOperStatus::Unknown),
            listed("docker0", [172, 17, 0, 1], IfOperStatus::Up),
            listed("wlan0", [10, 0, 0, 7], IfOperStatus::Up),
        ]);
        let names: Vec<String> = found.into_iter().map(|interface| interface.name).collect();
        assert_eq!(names, ["wlan0", "docker0", "loopback"]);
    }
}
