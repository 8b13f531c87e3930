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
    let listed = if_addrs::get_if_addrs().unwrap_or_default();
    let mut found: Vec<Interface> = listed
        .into_iter()
        .filter(|interface| {
            interface.oper_status != if_addrs::IfOperStatus::Down && !interface.is_loopback()
        })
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
