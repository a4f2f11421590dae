//! Small inputs of our own, as the formats' reference encoders wrote them.

use base64::Engine;

/// By Draco 1.5.5: 3 by 3 points with colours, joints, normals, positions, UVs and weights, in
/// that order.
pub(crate) const DRACO_GRID: &str = "\
    RFJBQ08CAgEBAAAACQgFCAEAA+/TGv8BEf8CiED/AohA/wKIQP8CiED/AohABgAAAAEAAP8AAAMAAAQAAAIAAAECAgQB\
    AAEBBAQEAAEBAQAJAwADAgEDCQIABAIBBAkEAAUCAQEJAwACAwEBAQEDyQGNM5ED////E5EDVQUHosU8vGW/hQAAAAD/\
    AAAAAQEBAQICOT7JAQNML5YAAAAAAQAAAAEBAQAMAzkOH3UcVRUE3f7Ojf//PwD/7///AaD/AAAggP8BAAD/AwDA/wAA\
    8D8AAAAAAP8HAAAAAAAAAAAAAAAAAAAAAABACwUBAQALAzkODzkOHQc5DgM9DgX1xq5dhf///7//QO48ARsA+MsWAAcA\
    AAAlA/UFgQAAAAD/AwAAAAAAAAAAAAAAAIA/CgEBAQEDgALFMZED////68kByQEdBwhQnpgME8lfgAAAAAD/AAAAAAAA\
    AAAAAAAAAAAAAAAAAAAAgD8IBgMBAQPWAVUVMx0HFx0HFx0H///fWRUHF+GfKOKCkv8AAAB/AAAA/wKZQAgA";
/// By libwebp, as are the next two: the texels (10, 200, 30, 255) and (250, 5, 60, 128).
pub(crate) const WEBP_LOSSLESS: &str = "UklGRiIAAABXRUJQVlA4TBYAAAAvAQAAEA/wguFD6J9H/H+AoYWM6H8A";
/// 16 by 16 of (200, 100, 50, 77).
pub(crate) const WEBP_LOSSY: &str = "\
    UklGRmIAAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSAoAAAABB9CmiAhERP8DVlA4IDIAAAAQAgCdASoQABAAAIAI\
    JaACdLoB+AH6AAPIAP7kAX/6rEPkYIf9ZRf/e6V6Q1Rf97JAAA==";
/// 1,024 by 1,024 of (9, 8, 7), in 88 bytes.
pub(crate) const WEBP_FLAT: &str = "\
    UklGRlAAAABXRUJQVlA4TEMAAAAv/8P/AAdQhCb0oP8BgUCyv/kERfQ/4z//+c9//vOf//znP//5z3/+85///Oc///nP\
    f/7zn//85z//+c9//vOf//zfAA==";

pub(crate) fn bytes(base64: &str) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(base64).unwrap()
}
