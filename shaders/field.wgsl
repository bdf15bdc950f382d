// The sound that one mode radiates, summed over its sources at each point of a slice of the air.
// Lengths are in the body's radii.

struct Slice {
    // The first point, and then the wavenumber.
    corner: vec4<f32>,
    // From each point to the next along x and along z, and the points along each.
    step: f32,
    points: u32,
    sources: u32,
    // Within about this distance a source is no longer a point.
    blur: f32,
}

// A complex number is a vec2.
struct Source {
    position: vec4<f32>,
    // The dipole's three parts, and then the flow.
    re: vec4<f32>,
    im: vec4<f32>,
}

// As `air_vertex` in body.wgsl takes it.
struct Point {
    position: vec4<f32>,
    pressure: vec4<f32>,
}

@group(0) @binding(0) var<uniform> slice: Slice;
@group(0) @binding(1) var<storage, read> sources: array<Source>;
@group(0) @binding(2) var<storage, read_write> points: array<Point>;

fn times(a: vec2<f32>, b: vec2<f32>) -> vec2<f32> {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

@compute @workgroup_size(64)
fn radiate(@builtin(global_invocation_id) id: vec3<u32>) {
    let cell = vec2(f32(id.x % slice.points), f32(id.x / slice.points));
    let place = slice.corner.xyz + vec3(cell.x, 0.0, cell.y) * slice.step;
    var sum = vec2(0.0);
    for (var index = 0u; index < slice.sources; index++) {
        let source = sources[index];
        let offset = place - source.position.xyz;
        let square = dot(offset, offset) + slice.blur * slice.blur;
        let turn = slice.corner.w * sqrt(square);
        let facing = vec2(dot(source.re.xyz, offset), dot(source.im.xyz, offset)) / square;
        let strength = vec2(source.re.w, source.im.w) + times(facing, vec2(1.0, turn));
        sum += times(strength, vec2(cos(turn), -sin(turn))) * inverseSqrt(square);
    }
    // It fades out towards the slice's rim.
    let rim = length(2.0 * cell / f32(slice.points - 1u) - 1.0);
    points[id.x] = Point(vec4(place, 1.0), vec4(sum / 12.566371, 1.0 - smoothstep(0.7, 1.0, rim), 0.0));
}
