// All rays from a box to a light at once.
//
// The includer defines BEAM_STEPS, after which a beam stops looking at what crosses it, and MOST_CANDIDATES. If that
// is not 0, it also defines keepCandidate(index, link).
#include "blockers.hlsli"

static const uint beamClear = 0;
static const uint beamCrossed = 1;  // it may be, by some of its rays
static const uint beamStopped = 2;

// A pair costs as much as this many nodes.
static const uint stepsForPair = 4;
// Nothing in a node that is smaller than this many half widths of the beam is likely to stop it.
static const float smallNodeWidths = 6;

uint judgePair(Beam beam, TesseraPlacing placing, uint link) {
  const TesseraPair pair = tesseraPairAt(placing, link);
  const float rounding = tesseraRoundingOf(placing, pair);
  uint verdict = beamClear;
  // Two triangles that face the same way stop the beam together, if it lies within their outer edges.
  uint halves = 0;
  [loop] for (uint i = 0; i < (any(pair.d != pair.a) ? 2u : 1u); ++i) {
    Blocker blocker;
    float3 within;
    [branch] if (findBlocker(beam, placing, link, pair.a, i == 0 ? pair.b : pair.c, i == 0 ? pair.c : pair.d, rounding,
                             blocker, within)) {
      const uint effect = effectOf(blocker, beam.light, rangeOf(beam, -blocker.height), float2(0, beam.length),
                                   float2((tesseraLiftRadii + tesseraAcneRadii) * beam.bound.radii.x, 1e38));
      const bool covers = effect == effectStops && min(within.y, i == 0 ? within.x : within.z) > blocker.inner;
      halves += !covers ? 0 : blocker.nature.flags >= isCounterClockwise ? 1 : 4;
      const bool stops = covers && ((i == 0 ? within.z : within.x) > blocker.inner || halves == 2 || halves == 8);
      verdict = max(verdict, stops ? beamStopped : effect == effectNone ? beamClear : beamCrossed);
    }
  }
  return verdict;
}

// The links under which the rays have to look, each after its space unless that is the last one's.
struct Listing {
  uint count;
  uint space;
};

void list(inout Listing listing, uint space, uint link) {
#if MOST_CANDIDATES != 0
  const uint words = space == listing.space ? 1 : 2;
  [branch] if (listing.count + words <= MOST_CANDIDATES) {
    keepCandidate(listing.count, space);
    keepCandidate(listing.count + words - 1, link);
  }
  listing.count += words;
  listing.space = space;
#endif
}

// If the beam is crossed, `count` is the number of candidates; 0 if there are too many to list.
uint traceBeam(Bound bound, float4 light, out uint count) {
  const Beam beam = beamOf(bound, light);
  const float smallSize = smallNodeWidths * tesseraLargest(beam.halfSize);
  TesseraPlacing placing = (TesseraPlacing)0;
  TesseraWalk walk = (TesseraWalk)0;
  uint2 stack[tesseraStackSize];
  walk.siblings = tesseraRoots();
  walk.end = endOf(beam);
  Listing listing = {0, tesseraWorldLink};
  uint verdict = beamClear;
  uint space = tesseraWorldLink;
  uint steps = 0;
  float width = 1;
  float3 stretch = 1;  // from the present space to the world
  uint link = tesseraWorldLink;
  [loop] for (;;) {
    // Everything but a pair is quick, so the threads wait for one another only there.
    [loop] while (link != tesseraNoLink && tesseraKindOf(link) != tesseraPairTag && steps < BEAM_STEPS) {
      [branch] if (link == tesseraWorldLink) {
        walk.shaft = worldShaftOf(beam, width);
        stretch = 1;
        space = link;
      }
      else if (tesseraKindOf(link) == tesseraNodeTag) {
        const TesseraChildren children = tesseraChildrenMet(walk, link);
        const bool small = tesseraLargest(children.size * stretch) < smallSize * (1 - children.t * light.w);
        ++steps;
        [branch] if (children.siblings.y != 0 && small) {
          verdict = beamCrossed;
          list(listing, space, link);
        }
        else if (children.siblings.y != 0) {
          TESSERA_VISIT(walk, stack, children.siblings);
        }
      }
      else {
        const TesseraEntry entry = tesseraEntryAt(link);
        placing = entry.placing;
        stretch = max(max(abs(placing.axes[0]), abs(placing.axes[1])), abs(placing.axes[2]));
        walk.shaft = shaftIn(entry, beam, width);
        space = link | tesseraWorldLink;
        TESSERA_DESCEND(walk, stack, entry);
      }
      TESSERA_TAKE_LINK(walk, stack, link);
    }
    if (link == tesseraNoLink || steps >= BEAM_STEPS) break;

    const uint found = judgePair(beam, placing, link);
    verdict = max(verdict, found);
    if (verdict == beamStopped) break;
    [branch] if (found == beamCrossed) list(listing, space, link);
    steps += stepsForPair;
#if MOST_CANDIDATES == 0
    // Whatever stops the whole beam lies on its middle line.
    width = verdict == beamCrossed ? 0 : 1;
#endif
    TESSERA_TAKE_LINK(walk, stack, link);
  }

  // What it had no time for.
  [loop] while (verdict != beamStopped && link != tesseraNoLink) {
    [branch] if (link == tesseraWorldLink) {
      space = link;
    }
    else {
      verdict = beamCrossed;
      list(listing, space, link);
    }
    TESSERA_TAKE_LINK(walk, stack, link);
  }
  count = listing.count <= MOST_CANDIDATES ? listing.count : 0;
  return verdict;
}
