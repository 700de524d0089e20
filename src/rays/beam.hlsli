// All rays from a box to a light at once. A beam claims only what holds for each of its rays with room to spare, so
// it never changes a result: it spares rays, or tells them where to look.
//
// The includer defines MOST_CANDIDATES, and if that is not 0, keepCandidate(index, link).
#include "tessera/rays/ray.hlsli"

static const uint beamClear = 0;
static const uint beamCrossed = 1;  // it may be, by some of its rays
static const uint beamStopped = 2;

// After this many pairs, a beam gives up on listing what crosses it.
static const uint mostBeamSteps = MOST_BEAM_STEPS;
// Nodes smaller than this many half widths of the beam are left to the rays, each of which meets few of their triangles.
static const float smallNodeWidths = SMALL_NODE;

struct Beam {
  Bound bound;
  float4 light;
  float length;  // of its longest ray; 1 for a directional light
};

// How a beam stands to a triangle's plane.
struct Standing {
  TesseraFace face;
  float2 heights;  // the least and the greatest
  float wobble;    // how far from its plane rounding may put parts of a thin triangle
  bool missed;
  bool certain;  // about the light's side
};

Standing standingOf(Beam beam, float3 a, float3 b, float3 c, float2 radii) {
  Standing standing;
  standing.face = tesseraFaceOf(a, b, c, beam.light);
  standing.heights =
      dot(standing.face.normal, beam.bound.centre - a) + float2(-1, 1) * spreadOf(beam.bound, standing.face.normal);
  const float tilt = 0.5 * tesseraTriangleRounding * standing.face.thinness;
  standing.wobble = tilt * standing.face.span;
  standing.missed = standing.face.edgeOn ||
                    standing.heights.x > (standing.face.cameraWithLight ? (1 - tesseraAcneRadii) * radii.x : 2 * radii.y);
  standing.certain = standing.face.lightHeight > 2 * tilt * tesseraLargest(tesseraTowards(beam.light, a));
  return standing;
}

// How far the beam's starts lie to the left of the plane through an edge and the light, as the light sees it: the
// least and the greatest, in metres or less.
float2 leftOf(Beam beam, float3 from, float3 to) {
  const float3 edge = to - from;
  const float3 toLight = tesseraTowards(beam.light, from);
  const float3 left = cross(toLight / max(dot(abs(toLight), 1), 1e-35), edge / max(dot(abs(edge), 1), 1e-35));
  return dot(left, beam.bound.centre - from) + float2(-1, 1) * spreadOf(beam.bound, left);
}

// Whether it stops each ray that passes within its edges.
bool stopsRays(Beam beam, Standing standing, float bend, float rounding, float2 radii) {
  const TesseraFace face = standing.face;
  const float depth = -standing.heights.y;
  const float sine = beam.light.w != 0 ? (face.lightHeight + depth) / beam.length : face.lightHeight;
  return !face.edgeOn && standing.certain &&
         depth > standing.wobble + (face.cameraWithLight ? (tesseraAcneRadii + 2) * radii.y : rounding) &&
         (beam.light.w == 0 || face.lightHeight > 2 * radii.y + standing.wobble) &&
         (sine > 1.01 * bend || depth > 1.01 * bend * face.span * tesseraTerminatorSpans + radii.y);
}

uint judgePair(Beam beam, TesseraPlacing placing, uint link) {
  const TesseraPair pair = tesseraPairAt(placing, link);
  const float rounding = tesseraRoundingOf(placing, pair);
  const float2 radii = beam.bound.radii + rounding;
  const Standing both[2] = {standingOf(beam, pair.a, pair.b, pair.c, radii),
                            standingOf(beam, pair.a, pair.c, pair.d, radii)};
  uint verdict = beamClear;
  [branch] if (!both[0].missed || !both[1].missed) {
    const float2 diagonal = leftOf(beam, pair.c, pair.a);
    const float4 outer[2] = {float4(leftOf(beam, pair.a, pair.b), leftOf(beam, pair.b, pair.c)),
                             float4(leftOf(beam, pair.c, pair.d), leftOf(beam, pair.d, pair.a))};
    const uint flags = tesseraFlagsOf(placing);
    uint stopping = 0;  // the triangles that would, and that have the beam within their outer edges
    [unroll] for (uint i = 0; i < 2; ++i) {
      const TesseraFace face = both[i].face;
      // From the edges inwards.
      const float4 sides = face.counterClockwise ? outer[i] : -outer[i].yxwz;
      const float2 middle = face.counterClockwise == (i == 0) ? diagonal : -diagonal.yx;
      // A ray may pass an edge by its radius, which looks the wider the nearer to the light it is.
      const float rim = radii.y * (2 + (beam.light.w != 0 ? beam.length / face.lightHeight : 1));
      const bool beside = both[i].certain && min(min(sides.y, sides.w), middle.y) < -rim;
      const bool own = (flags & tesseraSurfaceSheer) != 0 && both[i].heights.x > -(tesseraAcneRadii + 2) * radii.x + rounding;
      [branch] if (!both[i].missed && !beside && !own && !tesseraLetsThrough(placing, flags, face, beam.light)) {
        verdict = max(verdict, beamCrossed);
        if ((flags & tesseraSurfaceSolid) != 0 && min(sides.x, sides.z) > 2 * radii.y &&
            stopsRays(beam, both[i], tesseraBendOf(link), rounding, radii)) {
          ++stopping;
          if (middle.x > 2 * radii.y) verdict = beamStopped;
        }
      }
    }
    if (stopping == 2 && both[0].face.counterClockwise == both[1].face.counterClockwise) verdict = beamStopped;
  }
  return verdict;
}

// Unless the beam is clear or stopped, `count` is the number of candidates; 0 if there are too many to list.
uint traceBeam(Bound bound, float4 light, out uint count) {
  const float3 along = tesseraTowards(light, bound.centre);
  const float3 farthest = abs(along) + light.w * halfSizeOf(bound.halfAxes);
  const float scale = tesseraScaleFor(tesseraLargest(farthest));
  const Beam beam = {bound, light, length(farthest * scale) / scale};
  const float pad = 1.5 * bound.radii.y + tesseraBoxRounding * tesseraLargest(abs(bound.centre) + halfSizeOf(bound.halfAxes));

  TesseraPlacing placing = (TesseraPlacing)0;
  TesseraWalk walk = (TesseraWalk)0;
  uint2 stack[tesseraStackSize];
  uint steps = 0;
  walk.siblings = tesseraRoots();
  walk.end = light.w != 0 ? 1.0001 : 1e37;
  uint verdict = beamClear;
  uint listed = 0;
  uint space = tesseraWorldLink;
  uint listedSpace = tesseraWorldLink;
  // Whatever stops the whole beam lies on its middle line, so once it gives up listing it looks only there.
  bool lists = true;
  bool needsShaft = true;
  const float width = smallNodeWidths * tesseraLargest(halfSizeOf(bound.halfAxes));
  float3 stretch = 1;  // from the present space to the world
  [loop] while (verdict != beamStopped) {
    [branch] if (needsShaft) {
      float3 centre = bound.centre + tesseraShadows.originFromAnchor;
      float3 direction = along;
      float3 halfSize = halfSizeOf(bound.halfAxes);
      float3 padding = pad + tesseraShadows.anchorRounding;
      stretch = 1;
      [branch] if (space != tesseraWorldLink) {
        const TesseraEntry entry = tesseraEntryAt(space);
        placing = entry.placing;
        stretch = max(max(abs(placing.axes[0]), abs(placing.axes[1])), abs(placing.axes[2]));
        centre = mul(entry.meshFromWorld, bound.centre - placing.offset);
        direction = mul(entry.meshFromWorld, along);
        halfSize = halfSizeOf(mul(bound.halfAxes, transpose(entry.meshFromWorld)));
        padding = mul(abs(entry.meshFromWorld), (pad + entry.rounding).xxx);
        [branch] if (tesseraKindOf(space) == tesseraEntryTag) {
          TESSERA_DESCEND(walk, stack, entry);
        }
        space |= tesseraWorldLink;
      }
      halfSize = lists ? halfSize : 0;
      walk.shaft = tesseraShaftOf(centre, halfSize + padding, direction, halfSize * light.w);
    }

    uint link;
    TESSERA_NEXT_LEAF(walk, stack, link, lists && tesseraLargest(children.size * stretch) < width * (1 - children.t * light.w));
    if (link == tesseraNoLink) break;
    needsShaft = tesseraKindOf(link) >= tesseraEntryTag;
    [branch] if (needsShaft) {
      space = link;
    }
    else {
      uint found = beamCrossed;
      [branch] if (tesseraKindOf(link) == tesseraPairTag) found = judgePair(beam, placing, link);
      ++steps;
      const uint words = found == beamClear ? 0 : space == listedSpace ? 1 : 2;
      needsShaft = lists && (listed + words > MOST_CANDIDATES || steps > mostBeamSteps);
      lists = lists && !needsShaft;
      verdict = max(max(verdict, found), lists ? beamClear : beamCrossed);
#if MOST_CANDIDATES != 0
      [branch] if (lists && words != 0) {
        keepCandidate(listed, space);
        keepCandidate(listed + words - 1, link);
        listed += words;
        listedSpace = space;
      }
#endif
    }
  }
  count = lists ? listed : 0;
  return verdict;
}
