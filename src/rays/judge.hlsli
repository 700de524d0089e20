// How a pair of triangles stands to a bundle of rays that run to one light. It claims only what holds for each of
// those rays with room to spare, so it never changes a result: it spares exact rays, or tells them where to look.
//
// The includer defines the struct Starts, the type LANES with a float for each answer that it wants, and
// `void rangeOf(Starts starts, float3 gradient, float3 zero, out LANES least, out LANES greatest)` for the values that a
// linear function takes at them.
#include "tessera/rays/ray.hlsli"

struct Bundle {
  Starts starts;
  float3 centre;  // of the box around those
  float3 halfSize;
  float2 radii;  // the least and the greatest of theirs
  float4 light;
  float length;  // of the longest ray; 1 for a directional light
};

Bundle bundleOf(Starts starts, float3 centre, float3 halfSize, float2 radii, float4 light) {
  const float3 farthest = abs(tesseraTowards(light, centre)) + light.w * halfSize;
  const float scale = tesseraScaleFor(tesseraLargest(farthest));
  const Bundle bundle = {starts, centre, halfSize, radii, light, length(farthest * scale) / scale};
  return bundle;
}

// What the boxes need beside the bundle's own width, in the world.
float paddingOf(Bundle bundle) {
  return 1.5 * bundle.radii.y + tesseraBoxRounding * tesseraLargest(abs(bundle.centre) + bundle.halfSize);
}

// The end of t, for a shaft that runs along tesseraTowards(light, centre).
float endOf(Bundle bundle) {
  return bundle.light.w != 0 ? 1.0001 : 1e37;
}

// Each is positive where it holds.
struct Verdict {
  LANES crossed;  // rays may cross it
  LANES stopped;  // it stops them all
};

struct Range {
  LANES least;
  LANES greatest;
};

Range turned(Range range, bool turns) {
  const Range result = {turns ? -range.greatest : range.least, turns ? -range.least : range.greatest};
  return result;
}

// How far the starts lie to the left of the plane through an edge and the light, as the light sees it, in metres or less.
Range leftOf(Bundle bundle, float3 from, float3 to) {
  const float3 edge = to - from;
  const float3 toLight = tesseraTowards(bundle.light, from);
  const float3 left =
      cross(toLight * (1 / max(dot(abs(toLight), 1), 1e-35)), edge) * (1 / max(dot(abs(edge), 1), 1e-35));
  Range range;
  rangeOf(bundle.starts, left, from, range.least, range.greatest);
  return range;
}

// How the bundle stands to a triangle's plane.
struct Standing {
  TesseraFace face;
  Range heights;
  LANES under;   // positive where rays may start on its dark side
  bool certain;  // about the light's side
  float wobble;  // how far from the plane rounding may put parts of a thin triangle
};

Standing standingOf(Bundle bundle, float3 a, float3 b, float3 c, float2 radii) {
  Standing standing;
  standing.face = tesseraFaceOf(a, b, c, bundle.light);
  rangeOf(bundle.starts, standing.face.normal, a, standing.heights.least, standing.heights.greatest);
  const float highest = standing.face.cameraWithLight ? (1 - tesseraAcneRadii) * radii.x : 2 * radii.y;
  standing.under = standing.face.edgeOn ? -1 : highest - standing.heights.least;
  const float tilt = 0.5 * tesseraTriangleRounding * standing.face.thinness;
  standing.certain = standing.face.lightHeight > 2 * tilt * tesseraLargest(tesseraTowards(bundle.light, a));
  standing.wobble = tilt * standing.face.span;
  return standing;
}

// A start that is less deep under a triangle is sure to count as lying on it.
float ownDepthOf(Bundle bundle, float rounding) {
  return (tesseraAcneRadii + 3) * bundle.radii.x + rounding;
}

// Positive where the starts are far enough under a solid triangle for it to be sure to stop their rays.
LANES sureDepthOf(Bundle bundle, Standing standing, float lean, float rounding) {
  const TesseraFace face = standing.face;
  const float radius = bundle.radii.y + rounding;
  const float clear = standing.wobble + (face.cameraWithLight ? (tesseraAcneRadii + 2) * radius : rounding);
  const LANES depth = -standing.heights.greatest;
  LANES sure = depth - clear;
  [branch] if (lean > 0) {
    // It is no terminator's if it is steep or far, or if it is the starts' own and a little steep.
    const float leaning = 1.01 * lean * bundle.length;
    const LANES steep = face.lightHeight + bundle.light.w * depth;
    const LANES far = depth - (1.01 * lean * face.span * tesseraExitSpans + radius);
    const LANES own = ownDepthOf(bundle, rounding) + standing.heights.least;
    sure = min(sure, min(steep - leaning, max(max(steep - tesseraExitLeans * leaning, far), own)));
  }
  const bool beforeLight = bundle.light.w == 0 || face.lightHeight > 2 * radius + standing.wobble;
  return standing.certain && beforeLight ? sure : -1;
}

Verdict judgePair(Bundle bundle, TesseraPlacing placing, uint link) {
  const TesseraPair pair = tesseraPairAt(placing, link);
  const float rounding = tesseraRoundingOf(placing, pair);
  const float2 radii = bundle.radii + rounding;
  const Standing both[2] = {standingOf(bundle, pair.a, pair.b, pair.c, radii),
                            standingOf(bundle, pair.a, pair.c, pair.d, radii)};
  Verdict verdict = {(LANES)-1, (LANES)-1};
  [branch] if (any(max(both[0].under, both[1].under) > 0)) {
    const uint flags = tesseraFlagsOf(placing);
    const float inner = rounding + tesseraTriangleRounding * tesseraLargest(abs(bundle.centre) + bundle.halfSize);
    const Range diagonal = leftOf(bundle, pair.c, pair.a);
    LANES stoppedByQuad = both[0].face.counterClockwise == both[1].face.counterClockwise ? 1 : -1;
    [unroll] for (uint i = 0; i < 2; ++i) {
      const TesseraFace face = both[i].face;
      // Each from its edge inwards.
      const Range first = turned(leftOf(bundle, i == 0 ? pair.a : pair.c, i == 0 ? pair.b : pair.d), !face.counterClockwise);
      const Range second = turned(leftOf(bundle, i == 0 ? pair.b : pair.d, i == 0 ? pair.c : pair.a), !face.counterClockwise);
      const Range middle = turned(diagonal, face.counterClockwise != (i == 0));
      // A ray may pass an edge by its radius, which looks the wider the nearer to the light it is.
      const float rim = radii.y * (2 + (bundle.light.w != 0 ? bundle.length / face.lightHeight : 1));
      LANES crossed = min(min(first.greatest, second.greatest), middle.greatest) + (both[i].certain ? rim : 1e38);
      crossed = min(crossed, both[i].under);
      // A sheer surface does not shadow itself.
      if ((flags & tesseraSurfaceSheer) != 0) {
        crossed = min(crossed, -ownDepthOf(bundle, rounding) - both[i].heights.least);
      }
      LANES stopped = -1;
      [branch] if (any(crossed > 0) && !tesseraLetsThrough(placing, flags, face, bundle.light)) {
        verdict.crossed = max(verdict.crossed, crossed);
        stopped = min(min(first.least, second.least) - inner, sureDepthOf(bundle, both[i], tesseraLeanOf(placing, link), rounding));
        stopped = (flags & tesseraSurfaceSolid) != 0 ? stopped : -1;
      }
      verdict.stopped = max(verdict.stopped, min(stopped, middle.least - inner));
      stoppedByQuad = min(stoppedByQuad, stopped);
    }
    verdict.stopped = max(verdict.stopped, stoppedByQuad);
  }
  return verdict;
}

// From the lengths of a space to those of the world, roughly.
float3 stretchOf(TesseraPlacing placing) {
  return max(max(abs(placing.axes[0]), abs(placing.axes[1])), abs(placing.axes[2]));
}
