// Oriented boxes around the points from which rays start. One around a flat surface is thin enough to tell on which
// side of that surface it lies.

struct Bound {
  float3 centre;
  float3x3 halfAxes;
  float2 radii;  // the least and the greatest of its starts'
  uint count;    // of starts
};

Bound loadBound(Buffer<float4> bounds, uint index) {
  const float4 centre = bounds[boundRows * index];
  const float4 u = bounds[boundRows * index + 1];
  const float4 v = bounds[boundRows * index + 2];
  const Bound bound = {centre.xyz, u.xyz, v.xyz, bounds[boundRows * index + 3].xyz, u.w, v.w, uint(centre.w)};
  return bound;
}

// A macro, as vkd3d's compiler drops a store to a buffer that is a parameter.
#define STORE_BOUND(bounds, index, bound)                                     \
  bounds[boundRows * (index)] = float4(bound.centre, bound.count);            \
  bounds[boundRows * (index) + 1] = float4(bound.halfAxes[0], bound.radii.x); \
  bounds[boundRows * (index) + 2] = float4(bound.halfAxes[1], bound.radii.y); \
  bounds[boundRows * (index) + 3] = float4(bound.halfAxes[2], 0)

float3 halfSizeOf(float3x3 halfAxes) {
  return abs(halfAxes[0]) + abs(halfAxes[1]) + abs(halfAxes[2]);
}

// It is shown the same points in each of three rounds: to find the farthest from the first, then the farthest from
// the line through those, and then the extents in their plane and across it.
struct Fit {
  float3 first;
  float scale;  // all below is measured from the first point, and times this
  float3 farthest;
  float distance;
  float3 diagonal;
  float3x3 axes;
  float3 low;
  float3 high;
  float2 radii;
  uint count;
};

static const uint fitRounds = 3;

void show(inout Fit fit, uint round, float3 position, float2 radii) {
  [branch] if (round == 0 && fit.count == 0) {
    fit.first = position;
    fit.scale = tesseraScaleFor(1e3 * radii.y);
    fit.radii = radii;
  }
  const float3 offset = (position - fit.first) * fit.scale;
  [branch] if (round == 2) {
    const float3 local = mul(fit.axes, offset);
    fit.low = min(fit.low, local);
    fit.high = max(fit.high, local);
    fit.radii = float2(min(fit.radii.x, radii.x), max(fit.radii.y, radii.y));
  }
  else {
    const float3 aside = offset - fit.axes[0] * dot(offset, fit.axes[0]);
    const float distance = dot(aside, aside);
    fit.farthest = distance > fit.distance ? offset : fit.farthest;
    fit.distance = max(fit.distance, distance);
    fit.count += round == 0 ? 1 : 0;
  }
}

void endRound(inout Fit fit, uint round) {
  [branch] if (round == 0) {
    fit.diagonal = fit.farthest;
    fit.axes[0] = fit.distance > 1e-20 && fit.distance < 1e37 ? normalize(fit.diagonal) : float3(1, 0, 0);
  }
  else if (round == 1) {
    // The three points are corners of a rectangle, if they are of anything, and the box follows its longer side.
    const float3 along = fit.axes[0];
    const float3 back = fit.farthest - fit.diagonal;
    const float3 side = dot(back, back) > dot(fit.farthest, fit.farthest) ? back : fit.farthest;
    const bool spread = fit.distance > 1e-8 * dot(fit.diagonal, fit.diagonal) + 1e-20 && fit.distance < 1e37;
    const float3 aside = spread ? fit.farthest : abs(along.x) < 0.6 ? float3(1, 0, 0) : float3(0, 1, 0);
    const float3 normal = normalize(cross(along, aside));
    const float3 across = normalize(cross(normal, spread ? side : along));
    fit.axes = float3x3(cross(across, normal), across, normal);
  }
  fit.distance = 0;
}

Bound boundOf(Fit fit, float padding) {
  const float3 halfSize = 0.5 * (fit.high - fit.low) / fit.scale;
  const float3 padded =
      halfSize + padding + 0.5 * tesseraTriangleRounding * (tesseraLargest(fit.first) + 2 * dot(halfSize, 1));
  Bound bound;
  bound.centre = fit.first + mul(0.5 * (fit.low + fit.high) / fit.scale, fit.axes);
  bound.halfAxes = float3x3(fit.axes[0] * padded.x, fit.axes[1] * padded.y, fit.axes[2] * padded.z);
  bound.radii = fit.radii;
  bound.count = fit.count;
  return bound;
}
