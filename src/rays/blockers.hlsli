// A triangle as it stands to all rays from a box to one light: a few planes, and the margins beyond which they tell
// what each of those rays would find. So they never change a result. They spare exact rays, or say where to look.
#include "tessera/rays/ray.hlsli"

struct Beam {
  Bound bound;
  float4 light;
  float3 halfSize;  // along the world's axes
  float length;     // of its longest ray; 1 for a directional light
};

Beam beamOf(Bound bound, float4 light) {
  const float3 halfSize = halfSizeOf(bound.halfAxes);
  const float3 farthest = abs(tesseraTowards(light, bound.centre)) + light.w * halfSize;
  const float scale = tesseraScaleFor(tesseraLargest(farthest));
  const Beam beam = {bound, light, halfSize, length(farthest * scale) / scale};
  return beam;
}

float reachOf(Beam beam) {
  return tesseraLargest(abs(beam.bound.centre) + beam.halfSize);
}

float endOf(Beam beam) {
  return beam.light.w != 0 ? 1.0001 : 1e37;
}

// With a `width` of 0, its middle line.
TesseraShaft worldShaftOf(Beam beam, float width) {
  const float padding = 1.5 * beam.bound.radii.y + tesseraBoxRounding * reachOf(beam) + tesseraShadows.anchorRounding;
  return tesseraShaftOf(beam.bound.centre + tesseraShadows.originFromAnchor, width * beam.halfSize + padding,
                        tesseraTowards(beam.light, beam.bound.centre), width * beam.light.w * beam.halfSize);
}

TesseraShaft shaftIn(TesseraEntry entry, Beam beam, float width) {
  const float padding = 1.5 * beam.bound.radii.y + tesseraBoxRounding * reachOf(beam) + entry.rounding;
  const float3 halfSize = width * halfSizeOf(mul(beam.bound.halfAxes, transpose(entry.meshFromWorld)));
  return tesseraShaftOf(mul(entry.meshFromWorld, beam.bound.centre - entry.placing.offset),
                        halfSize + mul(abs(entry.meshFromWorld), padding.xxx),
                        mul(entry.meshFromWorld, tesseraTowards(beam.light, beam.bound.centre)),
                        beam.light.w * halfSize);
}

// A plane is a gradient, and its value at the beam's centre.
float4 planeThrough(Beam beam, float3 gradient, float3 zero) {
  return float4(gradient, dot(gradient, beam.bound.centre - zero));
}

// Its least and greatest value at the beam's starts.
float2 rangeOf(Beam beam, float4 plane) {
  return plane.w + float2(-1, 1) * dot(abs(mul(beam.bound.halfAxes, plane.xyz)), 1);
}

// What a triangle does to the rays that pass within its edges.
struct Nature {
  uint flags;  // its surface's, and the two below
  uint surface;
  float clear;  // from this depth on, they are sure to hit it
  float rounding;
  float lean;
  float lightHeight;
  float exitDepth;
};

static const uint isCounterClockwise = 1u << 31;
static const uint hasCameraWithLight = 1u << 30;

// In groupshared memory, vkd3d's compiler misplaces the elements of a member array, and a negated value.
struct Blocker {
  float4 ab;  // how far a start lies within each edge, as the light sees it, in metres or less
  float4 bc;
  float4 ca;
  float4 height;     // above the triangle
  float outer;       // a ray that starts this far outside an edge misses it
  float inner;       // one that starts this far within all three passes within them
  float shallowest;  // of the starts that it can shadow
  Nature nature;
};

// The edges are (a, b), (b, c) and (c, a). Returns false if no ray can hit it, and then fills in only a part.
bool findBlocker(Beam beam, TesseraPlacing placing, uint link, float3 a, float3 b, float3 c, float rounding,
                 out Blocker blocker, out float3 leastWithin) {
  const TesseraFace face = tesseraFaceOf(a, b, c, beam.light);
  const float2 radii = beam.bound.radii + rounding;
  blocker = (Blocker)0;
  leastWithin = 0;
  blocker.height = planeThrough(beam, face.normal, a);
  blocker.shallowest = face.cameraWithLight ? (tesseraAcneRadii - 1) * radii.x : -2 * radii.y;
  bool met = !face.edgeOn && !(rangeOf(beam, -blocker.height).y < blocker.shallowest);
  [branch] if (met) {
    // Rounding may tilt the plane of a thin triangle by this much, and even put the light on its other side.
    const float tilt = 0.5 * tesseraTriangleRounding * face.thinness;
    const float3 corners[4] = {a, b, c, a};
    const float3 fromA = tesseraTowards(beam.light, a);
    const bool certain = face.lightHeight > 2 * tilt * tesseraLargest(fromA);
    float4 edges[3];
    float steepest = 0;
    float leastGreatest = 1e38;
    [unroll] for (uint i = 0; i < 3; ++i) {
      const float3 edge = corners[i + 1] - corners[i];
      const float3 toLight = tesseraTowards(beam.light, corners[i]);
      const float3 inwards =
          cross(toLight * ((face.counterClockwise ? 1 : -1) / max(dot(abs(toLight), 1), 1e-35)), edge);
      edges[i] = planeThrough(beam, inwards * (1 / max(dot(abs(edge), 1), 1e-35)), corners[i]);
      steepest = max(steepest, dot(edges[i].xyz, edges[i].xyz));
      const float2 within = rangeOf(beam, edges[i]);
      leastWithin[i] = within.x;
      leastGreatest = min(leastGreatest, within.y);
    }
    blocker.ab = edges[0];
    blocker.bc = edges[1];
    blocker.ca = edges[2];
    // A ray may pass an edge by its radius, which looks the wider the nearer to the light it is.
    const float3 gaps = max(max(min(min(a, b), c) - beam.light.xyz, beam.light.xyz - max(max(a, b), c)), 0);
    const float nearest = max(face.lightHeight, tesseraLargest(gaps)) - 3 * radii.y;
    const float widening = beam.light.w != 0 ? beam.length / max(nearest, 1e-10 * beam.length) : 1;
    blocker.inner = rounding + tesseraTriangleRounding * reachOf(beam);
    blocker.outer = certain ? (1.1 * radii.y * sqrt(steepest) + blocker.inner) * max(widening, 1) : 1e38;
    met = !(leastGreatest < -blocker.outer);
    [branch] if (met) {
      const float wobble = tilt * face.span;
      const bool sure = certain && (beam.light.w == 0 || face.lightHeight > 2 * radii.y + wobble);
      const uint flags = tesseraFlagsOf(placing);
      const float lean = tesseraLeanOf(placing, link);
      const Nature nature = {
          flags | (face.counterClockwise ? isCounterClockwise : 0) | (face.cameraWithLight ? hasCameraWithLight : 0),
          placing.surface,
          sure ? wobble + (face.cameraWithLight ? (tesseraAcneRadii + 2) * radii.y : rounding) : 1e38,
          rounding,
          lean,
          face.lightHeight,
          lean * face.span * tesseraExitSpans};
      blocker.nature = nature;
      met = !tesseraLetsThrough(placing, flags, link, face, beam.light);
    }
  }
  return met;
}

static const uint effectUnknown = 0;
static const uint effectNone = 1;
static const uint effectStops = 2;
static const uint effectTints = 3;
static const uint effectGrazes = 4;
static const uint effectGrazesOwn = 5;

// Each pair is the least and the greatest among some rays. `ownDepths` are their lifts, plus tesseraAcneRadii radii.
// The effect holds for those that pass within the edges, and effectNone for all.
uint effectOf(Blocker blocker, float4 light, float2 depths, float2 lengths, float2 ownDepths) {
  const Nature nature = blocker.nature;
  const float2 ownLimits = ownDepths + tesseraAcneRadii * nature.rounding + float2(-2, 2) * blocker.inner;
  const bool own = depths.y < ownLimits.x;
  const bool other = depths.x > ownLimits.y;
  // The rays' sines, as multiples of the lean.
  const float2 leans = (nature.lightHeight + light.w * (depths + float2(-2, 2) * blocker.inner)) *
                       float2(0.999, 1.001) / max(nature.lean * lengths.yx, 1e-30);
  const bool far = depths.x > nature.exitDepth + 2 * blocker.inner;
  const bool near = depths.y < nature.exitDepth - 2 * blocker.inner;
  const bool mayComeOut = !own || (nature.flags & hasCameraWithLight) != 0;
  const bool noDip = other || leans.x > 1;
  const bool steep = nature.lean == 0 || leans.x > (mayComeOut ? tesseraExitLeans : 1) || (far && noDip);
  const bool comesOut = (other || (nature.flags & hasCameraWithLight) != 0) && near && leans.y < tesseraExitLeans;
  const uint grazing = own && leans.y < 1 ? effectGrazesOwn : noDip && comesOut ? effectGrazes : effectUnknown;
  const uint ofSolid = steep ? effectStops : grazing;
  const uint ofSheer = other && (nature.flags & tesseraSurfaceEven) != 0 ? effectTints : effectUnknown;
  const bool sheer = (nature.flags & tesseraSurfaceSheer) != 0;
  return sheer && own                                ? effectNone
         : !(depths.x > nature.clear)                ? effectUnknown
         : (nature.flags & tesseraSurfaceSolid) != 0 ? ofSolid
         : sheer                                     ? ofSheer
                                                     : effectUnknown;
}
