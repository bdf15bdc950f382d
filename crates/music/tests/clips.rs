//! WAV files as editors and pipes write them, byte by byte.

use eigentone_music::Clip;

const SAMPLES: [f64; 4] = [0.25, -0.5, 0.125, 0.0];

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// Format 1 is integers, and 3 is floats.
fn wav(format: u16, channels: u16, bits: u16, before: &[u8], data: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let head = [
        &[format, channels].map(u16::to_le_bytes).concat()[..],
        &[8000, 8000 * u32::from(block)].map(u32::to_le_bytes).concat(),
        &[block, bits].map(u16::to_le_bytes).concat(),
    ];
    let body = [b"WAVE", before, &chunk(b"fmt ", &head.concat()), &chunk(b"data", data)].concat();
    chunk(b"RIFF", &body)
}

fn shorts() -> Vec<u8> {
    SAMPLES.map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).concat()
}

#[test]
fn every_way_of_saving_gives_the_same_sound() {
    let mut piped = wav(1, 1, 16, &[], &shorts());
    [4, 40].into_iter().for_each(|place| piped[place..place + 4].fill(0xff));
    // Plain 24-bit samples, with a format chunk that is padded to 40 bytes.
    let triples = SAMPLES.map(|sample| ((sample * 8_388_608.0) as i32).to_le_bytes()[..3].to_vec());
    let plain = wav(1, 1, 24, &[], &triples.concat());
    let format = chunk(b"fmt ", &[&plain[20..36], &[22, 0], &[0; 22]].concat());
    let padded = chunk(b"RIFF", &[b"WAVE", &format[..], &plain[36..]].concat());
    let files = [
        padded,
        wav(1, 1, 16, &[], &shorts()),
        wav(1, 1, 16, &chunk(b"bext", &[7; 603]), &shorts()),
        wav(3, 1, 64, &[], &SAMPLES.map(f64::to_le_bytes).concat()),
        piped,
    ];
    for file in files {
        let frames = [[0.5; 2], [-1.0; 2], [0.25; 2], [0.0; 2]].into();
        assert_eq!(Clip::parse(&file, 1), Ok(Clip { frames, rate_hz: 8000, is_lossy: false }));
    }
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause() {
    let whole = wav(1, 1, 16, &[], &shorts());
    let cases = [
        (b"not a sound".to_vec(), "cannot be read"),
        ([b"RF64", &whole[4..]].concat(), "is RF64 sound, which cannot be read; convert it"),
        (b"#!AMR\n and its frames".to_vec(), "is AMR sound"),
        (b"%PDF-1.7".to_vec(), "it is PDF"),
        (whole[..whole.len() - 2].to_vec(), "cut short"),
        (wav(1, 4, 16, &[], &shorts()), "4 channels"),
        (wav(1, 1, 16, &[], &[0; 8]), "silent"),
        (wav(3, 1, 32, &[], &f32::NAN.to_le_bytes()), "not numbers"),
        (wav(1, 1, 16, &[], &[1; 16_002]), "limit of 1 s"),
    ];
    for (file, cause) in cases {
        assert!(Clip::parse(&file, 1).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let whole = wav(1, 2, 16, &[], &shorts());
    for (place, byte) in (0..whole.len()).flat_map(|place| [0, 1, 0x80, 0xff].map(|b| (place, b))) {
        let mut damaged = whole.clone();
        damaged[place] = byte;
        assert!(Clip::parse(&damaged, 1).ok().is_none_or(|clip| !clip.frames.is_empty()));
    }
}
