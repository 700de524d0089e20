// Sixteen threads for each job, or twice as many with 8 samples a pixel. They work through the job's candidates in
// rounds: first each opens a node or finds the blocker of one triangle, and then each tries four samples of its pixel
// against all those blockers. A job that has samples which this leaves open is queued for exact rays.
#include "kernel.hlsli"
// These need the constants, and the last needs the others.
#include "jobs.hlsli"
#include "patches.hlsli"
//
#include "blockers.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> candidates : register(t0);
Buffer<uint> patches : register(t1);
Buffer<float4> transparentNearnesses : register(t2);
Buffer<float4> bounds : register(t3);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> jobs : register(u1);
RWBuffer<uint> queue : register(u2);
RWBuffer<uint> counters : register(u3);

#define MOST_JOBS (SETTLE_THREADS / 16)
// Among more nodes and pairs than this, single rays meet fewer.
#define MOST_ITEMS 32

groupshared uint2 items[MOST_JOBS * MOST_ITEMS];  // a space and a link
groupshared Blocker blockers[SETTLE_THREADS];
groupshared uint itemCounts[MOST_JOBS];
groupshared uint foundBlockers[MOST_JOBS];  // a bit for each of the job's threads
groupshared uint busyJobs[2];               // a bit for each that has samples to decide, in even and odd rounds
groupshared uint litBits[4 * MOST_JOBS];
groupshared uint tintedBits[4 * MOST_JOBS];
groupshared uint openBits[4 * MOST_JOBS];
groupshared uint darkJobs;
groupshared uint leastTints[MOST_JOBS];
groupshared uint greatestTints[MOST_JOBS];

// Four samples. Each mask has a bit for each.
struct Pixel {
  float4 x;  // from the beam's centre
  float4 y;
  float4 z;
  float2 lengths;
  float2 ownDepths;
  uint used;
  uint stopped;
  uint open;
  uint grazed;  // four masks: clockwise, counter-clockwise, its own, and maybe at the fringe of that
  uint surface;
  uint crossings;  // of that surface, a byte for each
};

Pixel pixelAt(Patch patch, Beam beam, uint place, uint row) {
  const float4 nearnesses = nearnessesOf(patch, transparentNearnesses, place, row);
  Pixel pixel = (Pixel)0;
  pixel.lengths = pixel.ownDepths = float2(1e38, 0);
  const float scale = 1 / beam.length;
  [unroll] for (uint i = 0; i < 4; ++i) {
    [branch] if (i < tesseraShadows.samples && holds(patch, nearnesses[i])) {
      const TesseraStart start = tesseraStartOf(pixelOf(patch, place), 4 * row + i, nearnesses[i]);
      const float3 offset = start.position - beam.bound.centre;
      const float distance = length(tesseraTowards(beam.light, start.position) * scale) * beam.length;
      const float ownDepth = start.lift + tesseraAcneRadii * start.radius;
      pixel.x[i] = offset.x;
      pixel.y[i] = offset.y;
      pixel.z[i] = offset.z;
      pixel.lengths = float2(min(pixel.lengths.x, distance), max(pixel.lengths.y, distance));
      pixel.ownDepths = float2(min(pixel.ownDepths.x, ownDepth), max(pixel.ownDepths.y, ownDepth));
      pixel.used |= 1u << i;
    }
  }
  return pixel;
}

float4 valuesOf(Pixel pixel, float4 plane) {
  return mad(pixel.x, plane.x, mad(pixel.y, plane.y, mad(pixel.z, plane.z, plane.w)));
}

void tryBlocker(inout Pixel pixel, float4 light, uint index) {
  const float4 within = min(min(valuesOf(pixel, blockers[index].ab), valuesOf(pixel, blockers[index].bc)),
                            valuesOf(pixel, blockers[index].ca));
  const float4 depths = -valuesOf(pixel, blockers[index].height);
  const uint near = tesseraAtLeast(min(within + blockers[index].outer, depths - blockers[index].shallowest), 0) &
                    pixel.used & ~pixel.stopped;
  [branch] if (near != 0) {
    float2 range = float2(1e38, -1e38);
    [unroll] for (uint i = 0; i < 4; ++i) {
      range = (near & 1u << i) != 0 ? float2(min(range.x, depths[i]), max(range.y, depths[i])) : range;
    }
    const Blocker blocker = blockers[index];
    uint effect = effectOf(blocker, light, range, pixel.lengths, pixel.ownDepths);
    // Only the crossings of one surface are counted.
    if (effect == effectTints && pixel.crossings != 0 && pixel.surface != blocker.nature.surface)
      effect = effectUnknown;
    const uint sure = effect == effectUnknown ? 0
                      : effect == effectNone  ? near
                                              : near & ~tesseraAtLeast(blocker.inner, within);
    pixel.open |= near & ~sure;
    pixel.stopped |= effect == effectStops ? sure : 0;
    pixel.grazed |= effect < effectGrazes ? 0
                                          : sure * ((blocker.nature.flags >= isCounterClockwise ? 0x10 : 1) +
                                                    (effect == effectGrazesOwn ? 0x100 : 0));
    [branch] if (effect == effectGrazesOwn) {
      pixel.grazed |= (sure & tesseraAtLeast(tesseraFringeRadii * blocker.outer, within)) << 12;
    }
    else if (effect == effectTints) {
      pixel.surface = blocker.nature.surface;
      pixel.crossings += sure * 0x204081 & 0x01010101;
    }
  }
}

void addItem(uint own, uint space, uint link) {
  uint place;
  InterlockedAdd(itemCounts[own], 1, place);
  if (place < MOST_ITEMS) items[own * MOST_ITEMS + place] = uint2(space, link);
}

void addSiblings(uint own, uint space, uint2 siblings) {
  [loop] while ((siblings.y & tesseraAllPresent) != 0) addItem(own, space, tesseraTakeSibling(siblings));
}

void addCandidates(uint own, uint2 listed, uint thread, uint threads) {
  [branch] if (listed.x == listed.y && thread == 0) addSiblings(own, tesseraWorldLink, tesseraRoots());
  [loop] for (uint i = listed.x + thread; i < listed.y; i += threads) {
    const uint link = candidates[i];
    [branch] if (tesseraKindOf(link) != tesseraSpaceTag) {
      uint space = link;
      [loop] for (uint before = i; before > listed.x && tesseraKindOf(space) != tesseraSpaceTag; --before) {
        space = candidates[before - 1];
      }
      addItem(own, tesseraKindOf(space) == tesseraSpaceTag ? space : tesseraWorldLink, link);
    }
  }
}

// Two threads share an item, a triangle each.
void takeItem(Beam beam, uint own, uint2 item, uint thread, uint lane) {
  const bool second = thread % 2 != 0;
  const bool enters = tesseraKindOf(item.y) == tesseraEntryTag;
  const uint space = enters ? item.y | tesseraWorldLink : item.x;
  TesseraEntry entry = (TesseraEntry)0;
  [branch] if (space != tesseraWorldLink) entry = tesseraEntryAt(space);
  const uint link = enters ? entry.link : item.y;
  [branch] if (tesseraKindOf(link) == tesseraPairTag) {
    const TesseraPair pair = tesseraPairAt(entry.placing, link);
    Blocker blocker;
    float3 unused;
    [branch] if (findBlocker(beam, entry.placing, link, pair.a, second ? pair.c : pair.b, second ? pair.d : pair.c,
                             tesseraRoundingOf(entry.placing, pair), blocker, unused)) {
      blockers[lane] = blocker;
      InterlockedOr(foundBlockers[own], 1u << thread);
    }
  }
  else {
    TesseraWalk walk = (TesseraWalk)0;
    walk.end = endOf(beam);
    [branch] if (space == tesseraWorldLink) {
      walk.shaft = worldShaftOf(beam, 1);
    }
    else {
      walk.shaft = shaftIn(entry, beam, 1);
    }
    const uint2 siblings = tesseraChildrenMet(walk, link).siblings;
    addSiblings(own, space, uint2(siblings.x, siblings.y & (second ? 0xFFFF0000u : 0xFFFFu)));
  }
}

// `firstBit` is that of the pixel's samples in its patch.
void report(Pixel pixel, uint own, uint firstBit) {
  const uint dipped = pixel.grazed & pixel.grazed >> 4 & pixel.grazed >> 8;
  const uint open = pixel.used & (pixel.open | (pixel.grazed >> 12 & ~dipped)) & ~pixel.stopped;
  uint dark = pixel.stopped | ((pixel.grazed | pixel.grazed >> 4) & ~dipped & pixel.used & ~open);
  uint tinted = 0;
  [loop] for (uint left = pixel.crossings != 0 ? pixel.used & ~open & ~dark : 0; left != 0; left &= left - 1) {
    const uint i = firstbitlow(left);
    const uint tint = tesseraTintAfter((pixel.crossings >> 8 * i & 255) * tesseraEvenHalvingsOf(pixel.surface));
    dark |= tint == 0 ? 1u << i : 0;
    [branch] if (tint != 0 && tint != tesseraWhite) {
      tinted |= 1u << i;
      InterlockedMin(leastTints[own], tint);
      InterlockedMax(greatestTints[own], tint);
    }
  }
  const uint lit = pixel.used & ~open & ~dark & ~tinted;
  const uint word = 4 * own + firstBit / 32;
  if (lit != 0) InterlockedOr(litBits[word], lit << firstBit % 32);
  if (tinted != 0) InterlockedOr(tintedBits[word], tinted << firstBit % 32);
  if (open != 0) InterlockedOr(openBits[word], open << firstBit % 32);
  if (dark != 0) InterlockedOr(darkJobs, 1u << own);
}

void finish(uint job, uint shadow, uint own) {
  const uint4 lit = uint4(litBits[4 * own], litBits[4 * own + 1], litBits[4 * own + 2], litBits[4 * own + 3]);
  const uint4 tinted =
      uint4(tintedBits[4 * own], tintedBits[4 * own + 1], tintedBits[4 * own + 2], tintedBits[4 * own + 3]);
  const uint4 open = uint4(openBits[4 * own], openBits[4 * own + 1], openBits[4 * own + 2], openBits[4 * own + 3]);
  const bool anyDark = (darkJobs >> own & 1) != 0;
  // A shadow of several tints is the exact rays' business.
  const bool done = !any(open) && (!any(tinted) || (!any(lit) && leastTints[own] == greatestTints[own]));
  const uint tint = any(tinted) ? greatestTints[own] : plainTint(any(lit), anyDark);
  [loop] for (uint row = 0; row < tesseraShadows.shadowRows; ++row) {
    const uint4 seeing = done ? lit | tinted : lit;
    const uint word = recordWords() * shadow + 4 * row;
    if (done) shadows[word + 1] = tint;
    shadows[word + 2] = row == 0 ? seeing.x : seeing.z;
    shadows[word + 3] = row == 0 ? seeing.y : seeing.w;
    [branch] if (!done) {
      jobs[recordWords() * job + 4 * row + 2] = row == 0 ? open.x | tinted.x : open.z | tinted.z;
      jobs[recordWords() * job + 4 * row + 3] = row == 0 ? open.y | tinted.y : open.w | tinted.w;
    }
  }
  [branch] if (!done) {
    uint place;
    InterlockedAdd(counters[counterQueued], 1, place);
    queue[place] = job;
    if (anyDark) jobs[recordWords() * job] = shadow | jobHasDark;
  }
}

void clearShared(uint lane) {
  [branch] if (lane < 4 * MOST_JOBS) {
    litBits[lane] = 0;
    tintedBits[lane] = 0;
    openBits[lane] = 0;
    itemCounts[lane / 4] = 0;
    foundBlockers[lane / 4] = 0;
    leastTints[lane / 4] = tesseraWhite;
    greatestTints[lane / 4] = 0;
    busyJobs[lane % 2] = 0;
    darkJobs = 0;
  }
}

// All threads must come here.
void workThroughItems(inout Pixel pixel, Beam beam, uint own, uint thread, uint lane) {
  const uint threads = 16 * tesseraShadows.shadowRows;
  uint first = 0;
  [loop] for (uint round = 0;; ++round) {
    const uint count = itemCounts[own];
    if (count > MOST_ITEMS) pixel.open = pixel.used;
    // An open sample gets a ray whatever else is found.
    if (first < count && (pixel.used & ~pixel.stopped & ~pixel.open) != 0)
      InterlockedOr(busyJobs[round % 2], 1u << own);
    if (thread == 0) foundBlockers[own] = 0;
    GroupMemoryBarrierWithGroupSync();
    const uint busy = busyJobs[round % 2];
    if (busy == 0) break;
    const uint end = (busy >> own & 1) != 0 ? min(first + threads / 2, count) : first;
    [branch] if (first + thread / 2 < end)
        takeItem(beam, own, items[own * MOST_ITEMS + first + thread / 2], thread, lane);
    first = end;
    if (lane == 0) busyJobs[1 - round % 2] = 0;
    GroupMemoryBarrierWithGroupSync();
    [loop] for (uint left = foundBlockers[own]; left != 0; left &= left - 1) {
      tryBlocker(pixel, beam.light, lane - thread + firstbitlow(left));
    }
    GroupMemoryBarrierWithGroupSync();
  }
}

[numthreads(SETTLE_THREADS, 1, 1)] void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
  const uint jobShift = 3 + tesseraShadows.shadowRows;  // from a thread to its job
  const uint own = lane >> jobShift;
  const uint thread = lane - (own << jobShift);
  const uint end = counters[counterJobs];
  [loop] for (uint first = group * (uint(SETTLE_THREADS) >> jobShift); first < end;
              first += trace.settleGroups * (uint(SETTLE_THREADS) >> jobShift)) {
    clearShared(lane);
    GroupMemoryBarrierWithGroupSync();

    const uint job = first + own;
    uint shadow = 0;
    Beam beam = (Beam)0;
    Pixel pixel = (Pixel)0;
    [branch] if (job < end) {
      shadow = jobs[recordWords() * job];
      addCandidates(own, candidatesOf(jobs[recordWords() * job + 1]), thread, 1u << jobShift);
      const uint index = shadows[recordWords() * shadow + 1];
      beam = beamOf(loadBound(bounds, index), tesseraPlaceOf(tesseraShadowLights[shadows[recordWords() * shadow]]));
      pixel = pixelAt(patchOf(index, patches[4 * describingRecord(index) + 2]), beam, thread % 16, thread / 16);
    }
    GroupMemoryBarrierWithGroupSync();
    workThroughItems(pixel, beam, own, thread, lane);
    report(pixel, own, (thread % 16 << tesseraShadows.sampleShift) + 4 * (thread / 16));
    GroupMemoryBarrierWithGroupSync();
    [branch] if (job < end && thread == 0) finish(job, shadow, own);
    GroupMemoryBarrierWithGroupSync();
  }
}
