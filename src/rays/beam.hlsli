// All rays from a box to a light at once.
//
// The includer defines MOST_BEAM_PAIRS, after which a beam gives up on listing what crosses it, and MOST_CANDIDATES.
// If that is not 0, it also defines keepCandidate(index, link).
#define LANES float
#define Starts Bound

void rangeOf(Bound bound, float3 gradient, float3 zero, out float least, out float greatest) {
  const float middle = dot(gradient, bound.centre - zero);
  const float spread = dot(abs(mul(bound.halfAxes, gradient)), 1);
  least = middle - spread;
  greatest = middle + spread;
}

#include "judge.hlsli"

static const uint beamClear = 0;
static const uint beamCrossed = 1;  // it may be, by some of its rays
static const uint beamStopped = 2;

// Nodes smaller than this many half widths of the beam are left to narrower bundles, which meet few of their triangles.
static const float smallNodeWidths = 6;

// Unless the beam is clear or stopped, `count` is the number of candidates; 0 if there are too many to list.
uint traceBeam(Bound bound, float4 light, out uint count) {
  const Bundle beam = bundleOf(bound, bound.centre, halfSizeOf(bound.halfAxes), bound.radii, light);
  const float width = smallNodeWidths * tesseraLargest(beam.halfSize);
  TesseraPlacing placing = (TesseraPlacing)0;
  TesseraWalk walk = (TesseraWalk)0;
  uint2 stack[tesseraStackSize];
  walk.siblings = tesseraRoots();
  walk.end = endOf(beam);
  uint verdict = beamClear;
  uint pairs = 0;
  uint listed = 0;
  uint space = tesseraWorldLink;
  uint listedSpace = tesseraWorldLink;
  // Whatever stops the whole beam lies on its middle line, so once it gives up listing it looks only there.
  bool lists = true;
  bool needsShaft = true;
  float3 stretch = 1;
  [loop] while (verdict != beamStopped) {
    [branch] if (needsShaft) {
      float3 centre = bound.centre + tesseraShadows.originFromAnchor;
      float3 along = tesseraTowards(light, bound.centre);
      float3 halfSize = beam.halfSize;
      float3 padding = paddingOf(beam) + tesseraShadows.anchorRounding;
      stretch = 1;
      [branch] if (space != tesseraWorldLink) {
        const TesseraEntry entry = tesseraEntryAt(space);
        placing = entry.placing;
        stretch = stretchOf(placing);
        centre = mul(entry.meshFromWorld, bound.centre - placing.offset);
        along = mul(entry.meshFromWorld, along);
        halfSize = halfSizeOf(mul(bound.halfAxes, transpose(entry.meshFromWorld)));
        padding = mul(abs(entry.meshFromWorld), (paddingOf(beam) + entry.rounding).xxx);
        [branch] if (tesseraKindOf(space) == tesseraEntryTag) {
          TESSERA_DESCEND(walk, stack, entry);
        }
        space |= tesseraWorldLink;
      }
      halfSize = lists ? halfSize : 0;
      walk.shaft = tesseraShaftOf(centre, halfSize + padding, along, halfSize * light.w);
    }

    uint link;
    TESSERA_NEXT_LEAF(walk, stack, link,
                      lists && tesseraLargest(children.size * stretch) < width * (1 - children.t * light.w));
    if (link == tesseraNoLink) break;
    needsShaft = tesseraKindOf(link) >= tesseraEntryTag;
    [branch] if (needsShaft) {
      space = link;
    }
    else {
      uint found = beamCrossed;
      [branch] if (tesseraKindOf(link) == tesseraPairTag) {
        const Verdict judged = judgePair(beam, placing, link);
        found = judged.stopped > 0 ? beamStopped : judged.crossed > 0 ? beamCrossed : beamClear;
        ++pairs;
      }
      const uint words = found == beamClear ? 0 : space == listedSpace ? 1 : 2;
      needsShaft = lists && (listed + words > MOST_CANDIDATES || pairs > MOST_BEAM_PAIRS);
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
