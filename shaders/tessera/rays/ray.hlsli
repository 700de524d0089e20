// What reaches a point from a light. The answer depends on the triangles alone, never on the hierarchy or the
// order in which they are found. Not for hosts.
#ifndef TESSERA_RAYS_RAY_HLSLI
#define TESSERA_RAYS_RAY_HLSLI

#include "tessera/rays/faces.hlsli"

// A point that lies less than this many radii under a surface that the camera sees lit is a point of that surface.
static const float tesseraAcneRadii = 3;
// At the terminator of a smooth mesh, a facet turns from the light before its shading does. A ray from there dips in
// through its own facet, at a sine below the lean, and comes out through one nearby. Neither counts. The second may
// be this many times as steep, and its plane this many spans times the lean away.
static const float tesseraExitLeans = 3;
static const float tesseraExitSpans = 12;
// A ray that dips in within this many radii of its facet's edge may come out too soon for that to be a hit.
static const float tesseraFringeRadii = tesseraAcneRadii + 1;

struct TesseraRay {
  TesseraStart start;
  float4 light;
  float3 along;  // these three are of unit length
  float3 right;
  float3 up;
  float end;
};

TesseraRay tesseraRayOf(TesseraStart start, float4 light) {
  const float3 way = tesseraTowards(light, start.position);
  const float scale = tesseraScaleFor(tesseraLargest(way));
  const float lengthSquared = max(tesseraDot(way * scale, way * scale), 1e-30);
  precise float3 along = way * scale * rsqrt(lengthSquared);
  const float3 across = abs(along.x) > abs(along.z) ? float3(-along.y, along.x, 0) : float3(0, -along.z, along.y);
  precise float3 right = across * rsqrt(max(tesseraDot(across, across), 1e-30));
  const TesseraRay ray = {
      start, light, along, right, tesseraCross(along, right), light.w != 0 ? tesseraDot(way, along) : 1e37};
  return ray;
}

// All of these add up in any order.
struct TesseraHits {
  uint3 halvings;  // in tesseraHalvingParts
  uint flags;
};

static const uint tesseraBlocked = 1;
// The ray may have dipped through a triangle that the light sees clockwise. The next bit is for the other way round.
static const uint tesseraGrazed = 2;
static const uint tesseraGrazedOwn = 8;
static const uint tesseraGrazedFringe = 16;
// The ray walks a second time, and also looks for a way out among the surfaces that it starts on.
static const uint tesseraSeekingExit = 32;

bool tesseraHasDipped(TesseraHits hits) {
  const uint inAndOut = 3 * tesseraGrazed | tesseraGrazedOwn;
  return (hits.flags & inAndOut) == inAndOut;
}

// Whether the ray, which runs through (0, 0), is on the left of an edge. Of two triangles that share the edge,
// exactly one gets it (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
bool tesseraIsLeft(float2 from, float2 to) {
  precise float2 products = from * to.yx;
  return products.x != products.y ? products.x > products.y : to.y != from.y ? to.y > from.y : to.x > from.x;
}

// Where the ray passes a triangle, whose corners are given in the ray's frame. One that passes within `radius` of an
// edge counts as a hit on its `rim`, which closes the cracks between meshes.
bool tesseraPasses(float3 x, float3 y, float radius, out float3 weights, out bool rim) {
  const bool left = tesseraIsLeft(float2(x.x, y.x), float2(x.y, y.y));
  rim = left != tesseraIsLeft(float2(x.y, y.y), float2(x.z, y.z)) ||
        left != tesseraIsLeft(float2(x.z, y.z), float2(x.x, y.x));
  precise float3 areas = abs(mad(x.yzx, y.zxy, -(y.yzx * x.zxy))) + 1e-35;
  precise float3 shares = areas * (1 / (areas.x + areas.y + areas.z));
  bool passes = true;
  [branch] if (rim) {
    precise float3 dx = x.yzx - x;
    precise float3 dy = y.yzx - y;
    precise float3 s = saturate(-mad(x, dx, y * dy) / max(mad(dx, dx, dy * dy), 1e-35));
    precise float3 nearX = mad(dx, s, x);
    precise float3 nearY = mad(dy, s, y);
    precise float3 gaps = mad(nearX, nearX, nearY * nearY);
    const float least = min(gaps.x, min(gaps.y, gaps.z));
    shares = gaps.x == least   ? float3(1 - s.x, s.x, 0)
             : gaps.y == least ? float3(0, 1 - s.y, s.y)
                               : float3(s.z, 0, 1 - s.z);
    passes = least <= radius * radius;
  }
  weights = shares;
  return passes;
}

bool tesseraIsNearAnEdge(float3 x, float3 y, float reach) {
  precise float3 dx = x.yzx - x;
  precise float3 dy = y.yzx - y;
  precise float3 areas = mad(x, dy, -(y * dx));
  precise float3 beyond = mad(areas, areas, -(mad(dx, dx, dy * dy) * (reach * reach)));
  return any(beyond <= 0);
}

// `height` is the start's, above the face. Returns the flags that the hit sets.
uint tesseraCount(inout uint3 total, TesseraRay ray, TesseraPlacing placing, TesseraFace face, TesseraPoint at,
                  float height, bool own, bool rim) {
  const uint flags = tesseraFlagsOf(placing);
  uint found = 0;
  [branch] if (!tesseraLetsThrough(placing, flags, at.link, face, ray.light)) {
    const uint evenAndSheer = tesseraSurfaceEven | tesseraSurfaceSheer;
    bool stops = (flags & tesseraSurfaceSolid) != 0;
    uint3 halvings = 0;
    [branch] if ((flags & evenAndSheer) == evenAndSheer) {
      halvings = tesseraEvenHalvingsOf(placing.surface);
    }
    else if (!stops) {
      // On the very edge, a texture that repeats would show its other side.
      at.weights = rim ? mad(at.weights, 0.997, 0.001) : at.weights;
      const float3 passing = tesseraPassingAt(placing, flags, at, face.normal);
      stops = tesseraLargest(passing) < 1.0 / 4096;
      halvings = uint3(mad(-log2(clamp(passing, 1e-7, 1)), tesseraHalvingParts, 0.5));
    }
    [branch] if (stops) {
      const float lean = tesseraLeanOf(placing, at.link);
      const float sine = tesseraDot(face.normal, ray.along);
      const bool dipsIn = own && abs(sine) < lean;
      const bool comesOut = (!own || face.cameraWithLight) && abs(sine) < tesseraExitLeans * lean &&
                            -height < lean * face.span * tesseraExitSpans;
      found = dipsIn || comesOut ? tesseraGrazed << (face.counterClockwise ? 1 : 0) | (dipsIn ? tesseraGrazedOwn : 0)
                                 : tesseraBlocked;
    }
    else if (!own && !rim) {
      total = min(total + halvings, 1u << 20);
    }
  }
  return found;
}

void tesseraCrossPair(inout TesseraHits hits, TesseraRay ray, TesseraPlacing placing, uint link) {
  const TesseraPair pair = tesseraPairAt(placing, link);
  precise float radius = ray.start.radius + tesseraRoundingOf(placing, pair);
  const float scale = tesseraScaleFor(pair.size + tesseraLargest(ray.start.position));
  precise float3 a = pair.a - ray.start.position;
  precise float3 b = pair.b - ray.start.position;
  precise float3 c = pair.c - ray.start.position;
  precise float3 d = pair.d - ray.start.position;
  const float3 right = ray.right * scale;
  const float3 up = ray.up * scale;
  const float4 x = float4(tesseraDot(a, right), tesseraDot(b, right), tesseraDot(c, right), tesseraDot(d, right));
  const float4 y = float4(tesseraDot(a, up), tesseraDot(b, up), tesseraDot(c, up), tesseraDot(d, up));

  // A quick and generous look at both triangles.
  const float4 edges = x * y.yzwx - y * x.yzwx;
  const float diagonal = x.z * y.x - y.z * x.x;
  const float4 reach = abs(x) + abs(y);
  const float slack = 3 * radius * scale * max(max(reach.x, reach.y), max(reach.z, reach.w));
  const bool first = min(min(edges.x, edges.y), diagonal) >= -slack || max(max(edges.x, edges.y), diagonal) <= slack;
  const bool second = min(min(edges.z, edges.w), -diagonal) >= -slack || max(max(edges.z, edges.w), -diagonal) <= slack;

  [loop] for (uint left = (first ? 1u : 0u) | (second && any(pair.d != pair.a) ? 2u : 0u); left != 0;
              left &= left - 1) {
    TesseraPoint at = {link, (left & 1) == 0, 0, 0, 0};
    const TesseraFace face = tesseraFaceOf(pair.a, at.second ? pair.c : pair.b, at.second ? pair.d : pair.c, ray.light);
    const float height = -tesseraDot(face.normal, a);
    // The start is on the camera's side of its own surface and of those beside it, whatever rounding says.
    const bool skims = height > radius * (face.cameraWithLight ? -tesseraAcneRadii : 1);
    [branch] if (!face.edgeOn && (!skims || (face.cameraWithLight && hits.flags >= tesseraSeekingExit))) {
      const float3 xs = at.second ? x.xzw : x.xyz;
      const float3 ys = at.second ? y.xzw : y.xyz;
      bool rim;
      const bool passes = tesseraPasses(xs, ys, radius * scale, at.weights, rim);
      const float t = tesseraBetween(float3(tesseraDot(a, ray.along), tesseraDot(at.second ? c : b, ray.along),
                                            tesseraDot(at.second ? d : c, ray.along)),
                                     at);
      [branch] if (passes && t >= (face.cameraWithLight && !skims ? radius : -radius) && t <= ray.end + radius) {
        const bool own = -height <= mad(radius, tesseraAcneRadii, ray.start.lift);
        const uint found = tesseraCount(hits.halvings, ray, placing, face, at, height, own, rim);
        hits.flags |= skims ? found & ~tesseraBlocked : found;
        [branch] if (found >= tesseraGrazedOwn) {
          hits.flags |=
              rim || tesseraIsNearAnEdge(xs, ys, tesseraFringeRadii * radius * scale) ? tesseraGrazedFringe : 0;
        }
      }
    }
  }
}

TesseraShaft tesseraWorldShaftOf(TesseraRay ray) {
  const float pad =
      1.5 * ray.start.radius + tesseraBoxRounding * tesseraLargest(ray.start.position) + tesseraShadows.anchorRounding;
  return tesseraShaftOf(ray.start.position + tesseraShadows.originFromAnchor, pad, ray.along, 0);
}

TesseraShaft tesseraShaftIn(TesseraEntry entry, TesseraRay ray) {
  const float pad = 1.5 * ray.start.radius + tesseraBoxRounding * tesseraLargest(ray.start.position) + entry.rounding;
  return tesseraShaftOf(mul(entry.meshFromWorld, ray.start.position - entry.placing.offset),
                        mul(abs(entry.meshFromWorld), pad.xxx), mul(entry.meshFromWorld, ray.along), 0);
}

// The tint of the light that arrives. Looks only under links `listed.x` to `listed.y` of TESSERA_CANDIDATES,
// if that is defined and there are any.
uint tesseraTrace(TesseraStart start, float4 light, uint2 listed) {
  const TesseraRay ray = tesseraRayOf(start, light);
  TesseraHits hits = (TesseraHits)0;
  TesseraPlacing placing = (TesseraPlacing)0;
  TesseraWalk walk = (TesseraWalk)0;
  uint2 stack[tesseraStackSize];
  walk.siblings = listed.x < listed.y ? 0 : tesseraRoots();
  walk.end = ray.end * 1.0001;
  uint link = tesseraWorldLink;
  [loop] while (link != tesseraNoLink && (hits.flags & tesseraBlocked) == 0) {
    [loop] do {
      [branch] if (tesseraKindOf(link) == tesseraNodeTag) {
        const uint2 children = tesseraChildrenMet(walk, link).siblings;
        [branch] if (children.y != 0) {
          TESSERA_VISIT(walk, stack, children);
        }
      }
      else if (link == tesseraWorldLink) {
        walk.shaft = tesseraWorldShaftOf(ray);
      }
      else if (tesseraKindOf(link) != tesseraPairTag) {
        const TesseraEntry entry = tesseraEntryAt(link);
        placing = entry.placing;
        walk.shaft = tesseraShaftIn(entry, ray);
        [branch] if (tesseraKindOf(link) == tesseraEntryTag) {
          TESSERA_DESCEND(walk, stack, entry);
        }
      }
      TESSERA_TAKE_LINK(walk, stack, link);
#ifdef TESSERA_CANDIDATES
      [branch] if (link == tesseraNoLink && listed.x < listed.y) link = TESSERA_CANDIDATES[listed.x++];
#endif
    }
    while (link != tesseraNoLink && tesseraKindOf(link) != tesseraPairTag);
    [branch] if (link != tesseraNoLink) {
      tesseraCrossPair(hits, ray, placing, link);
    }
    else if ((hits.flags & (tesseraGrazedFringe | tesseraSeekingExit)) == tesseraGrazedFringe &&
             !tesseraHasDipped(hits)) {
      hits.halvings = 0;
      hits.flags = tesseraSeekingExit;
      walk.siblings = tesseraRoots();
      link = tesseraWorldLink;
    }
  }
  const bool stuck = (hits.flags & 3 * tesseraGrazed) != 0 && !tesseraHasDipped(hits);
  return (hits.flags & tesseraBlocked) != 0 || stuck ? 0 : tesseraTintAfter(hits.halvings);
}

#endif
