// Chladni sand. Each grain hops at random, as far as the surface under it moves, so grains gather
// with a density of 1/hop²: on the nodal lines. It is a picture of the mode, not a model of sand.

struct Tray {
    // The corner and the size of the body as seen from above.
    low: vec2<f32>,
    size: vec2<f32>,
    cells: u32,
    hops: u32,
    seed: u32,
}

@group(0) @binding(0) var<uniform> tray: Tray;
// Row by row: the top's height, the mode's shape from -1 to 1, and 1 where there is a top.
@group(0) @binding(1) var<storage, read> ground: array<vec4<f32>>;
// A position, and 1 once it has landed.
@group(0) @binding(2) var<storage, read_write> grains: array<vec4<f32>>;

// The hop where the surface moves most, and where it is still, for a body of radius 1.
const LONGEST = 0.09;
const SHORTEST = 0.0007;

var<private> state: u32;

// From 0 to 1: a Weyl sequence through a multiply-and-shift mixer.
fn random() -> f32 {
    state += 0x9e3779b9u;
    var bits = (state ^ (state >> 16u)) * 0x21f0aaadu;
    bits = (bits ^ (bits >> 15u)) * 0x735a2d97u;
    return f32((bits ^ (bits >> 15u)) >> 8u) / 16777216.0;
}

fn cell(at: vec2<i32>) -> vec3<f32> {
    let inside = vec2<u32>(clamp(at, vec2(0), vec2(i32(tray.cells) - 1)));
    return ground[inside.y * tray.cells + inside.x].xyz;
}

// The height and the shape under a place, and how much of the ground there is body.
fn under(place: vec2<f32>) -> vec3<f32> {
    let share = (place - tray.low) / tray.size;
    let at = share * f32(tray.cells) - 0.5;
    let first = vec2<i32>(floor(at));
    let part = fract(at);
    let sum = mix(
        mix(cell(first), cell(first + vec2(1, 0)), part.x),
        mix(cell(first + vec2(0, 1)), cell(first + vec2(1, 1)), part.x),
        part.y,
    );
    return vec3(sum.xy / max(sum.z, 1e-6), select(0.0, sum.z, all(share == saturate(share))));
}

@compute @workgroup_size(64)
fn shake(@builtin(global_invocation_id) id: vec3<u32>) {
    state = id.x * 0x85ebca6bu + tray.seed;
    var grain = grains[id.x];
    var here = under(grain.xy);
    // A narrow body is crossed in shorter hops, or nearly all would miss it.
    let reach = min(vec2(1.0), tray.size * 3.0);
    for (var hop = 0u; hop < tray.hops; hop++) {
        let chance = vec2(random(), random());
        let has_landed = grain.w > 0.0 && here.z > 0.5;
        let hopped = grain.xy + (2.0 * chance - 1.0) * reach * (SHORTEST + LONGEST * abs(here.y));
        let place = select(tray.low + chance * tray.size, hopped, has_landed);
        let there = under(place);
        if there.z > 0.5 {
            grain = vec4(place, there.x, 1.0);
            here = there;
        } else if !has_landed {
            grain.w = 0.0;
        }
    }
    grains[id.x] = grain;
}
