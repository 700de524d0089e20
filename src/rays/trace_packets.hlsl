// A thread for each four neighbouring samples of each job: settles those that are plainly lit or plainly dark.
// A job that has any others is queued for exact rays.
#include "kernel.hlsli"
// These need the constants.
#include "jobs.hlsli"
#include "patches.hlsli"

#define LANES float4
struct Starts {
  float4 x;
  float4 y;
  float4 z;
};

void rangeOf(Starts starts, float3 gradient, float3 zero, out float4 least, out float4 greatest) {
  least = mad(starts.x, gradient.x, mad(starts.y, gradient.y, mad(starts.z, gradient.z, -dot(gradient, zero))));
  greatest = least;
}

#include "judge.hlsli"

ConstantBuffer<TraceConstants> trace : register(b0);
Buffer<uint> candidates : register(t0);
Buffer<uint> patches : register(t1);
Buffer<float4> transparentNearnesses : register(t2);
RWBuffer<uint> shadows : register(u0);
RWBuffer<uint> jobs : register(u1);
RWBuffer<uint> queue : register(u2);
RWBuffer<uint> counters : register(u3);

// Among triangles much smaller than a pixel, single rays meet fewer.
static const uint mostPacketPairs = 48;

// Lanes that are not to be traced start as stopped.
Verdict tracePacket(Bundle packet, uint2 listed, float4 unused) {
  Verdict verdict = {(float4)-1, unused};
  TesseraPlacing placing = (TesseraPlacing)0;
  TesseraWalk walk = (TesseraWalk)0;
  uint2 stack[tesseraStackSize];
  walk.siblings = listed.x < listed.y ? 0 : tesseraRoots();
  walk.end = endOf(packet);
  uint link = tesseraWorldLink;
  uint pairs = 0;
  [loop] for (;;) {
    [branch] if (tesseraKindOf(link) == tesseraPairTag) {
      const Verdict judged = judgePair(packet, placing, link);
      verdict.stopped = max(verdict.stopped, judged.stopped);
      verdict.crossed = ++pairs < mostPacketPairs ? max(verdict.crossed, judged.crossed) : 1;
      if (all(max(verdict.crossed, verdict.stopped) > 0)) break;
    }
    else {
      float3 centre = packet.centre + tesseraShadows.originFromAnchor;
      float3 along = tesseraTowards(packet.light, packet.centre);
      float3 halfSize = packet.halfSize;
      float3 padding = paddingOf(packet) + tesseraShadows.anchorRounding;
      [branch] if (link != tesseraWorldLink) {
        const TesseraEntry entry = tesseraEntryAt(link);
        placing = entry.placing;
        centre = mul(entry.meshFromWorld, packet.centre - placing.offset);
        along = mul(entry.meshFromWorld, along);
        halfSize = mul(abs(entry.meshFromWorld), halfSize);
        padding = mul(abs(entry.meshFromWorld), (paddingOf(packet) + entry.rounding).xxx);
        [branch] if (tesseraKindOf(link) == tesseraEntryTag) {
          TESSERA_DESCEND(walk, stack, entry);
        }
      }
      walk.shaft = tesseraShaftOf(centre, halfSize + padding, along, halfSize * packet.light.w);
    }
    TESSERA_NEXT_LISTED_LEAF(walk, stack, link, candidates, listed);
    if (link == tesseraNoLink) break;
  }
  return verdict;
}

// A bit for each of the group's samples, and for each of its jobs.
groupshared uint litBits[PACKET_THREADS / 8];
groupshared uint openBits[PACKET_THREADS / 8];
groupshared uint darkJobs;

// Of the four samples from `firstBit` on, gives those that are lit, open and dark.
uint3 settle(Patch patch, uint firstBit, float4 light, uint2 listed) {
  Starts starts;
  float4 unused;
  float3 low = 1e38;
  float3 high = -1e38;
  float2 radii = float2(1e38, 0);
  [unroll] for (uint i = 0; i < 4; ++i) {
    const float nearness = nearnessOf(patch, transparentNearnesses, firstBit + i);
    const TesseraStart start = startOf(patch, firstBit + i, nearness);
    const bool used = holds(patch, nearness);
    starts.x[i] = used ? start.position.x : 0;
    starts.y[i] = used ? start.position.y : 0;
    starts.z[i] = used ? start.position.z : 0;
    unused[i] = used ? -1 : 1;
    low = used ? min(low, start.position) : low;
    high = used ? max(high, start.position) : high;
    radii = used ? float2(min(radii.x, start.radius), max(radii.y, start.radius)) : radii;
  }
  const uint used = tesseraAtLeast(0, unused);
  uint3 found = 0;
  [branch] if (used != 0) {
    const Verdict verdict = tracePacket(bundleOf(starts, (low + high) / 2, (high - low) / 2, radii, light), listed, unused);
    const uint passing = tesseraAtLeast(0, verdict.stopped);
    const uint missed = tesseraAtLeast(0, verdict.crossed);
    found = uint3(passing & missed, passing & ~missed, used & ~passing);
  }
  return found;
}

// `firstBit` is the job's first among the group's.
void finish(uint job, uint shadow, uint firstBit, bool anyDark) {
  uint anyLit = 0;
  uint anyOpen = 0;
  [loop] for (uint i = 0; 32 * i < samplesInPatch(); ++i) {
    const uint own = tesseraShadows.samples == 1 ? 0xFFFF : 0xFFFFFFFFu;
    const uint lit = (litBits[firstBit / 32 + i] >> (firstBit % 32)) & own;
    const uint open = (openBits[firstBit / 32 + i] >> (firstBit % 32)) & own;
    shadows[recordWords() * shadow + bitWord(i)] = lit;
    jobs[recordWords() * job + bitWord(i)] = open;
    anyLit |= lit;
    anyOpen |= open;
  }
  [branch] if (anyOpen != 0) {
    uint place;
    InterlockedAdd(counters[counterQueued], 1, place);
    queue[place] = job;
    if (anyDark) jobs[recordWords() * job] = shadow | jobHasDark;
  }
  else {
    [loop] for (uint row = 0; row < tesseraShadows.shadowRows; ++row) {
      shadows[recordWords() * shadow + 4 * row + 1] = plainTint(anyLit != 0, anyDark);
    }
  }
}

[numthreads(PACKET_THREADS, 1, 1)] void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
  const uint jobShift = 2 + tesseraShadows.sampleShift;  // from a thread to its job
  const uint inGroup = lane >> jobShift;
  const uint firstBit = 4 * (lane - (inGroup << jobShift));
  const uint end = counters[counterJobs];
  [loop] for (uint first = group * (PACKET_THREADS >> jobShift); first < end;
              first += trace.packetGroups * (PACKET_THREADS >> jobShift)) {
    if (lane < PACKET_THREADS / 8) {
      litBits[lane] = 0;
      openBits[lane] = 0;
      darkJobs = 0;
    }
    GroupMemoryBarrierWithGroupSync();

    const uint job = first + inGroup;
    uint shadow = 0;
    [branch] if (job < end) {
      shadow = jobs[recordWords() * job];
      const float4 light = tesseraPlaceOf(tesseraShadowLights[shadows[recordWords() * shadow]]);
      const uint index = shadows[recordWords() * shadow + 1];
      const Patch patch = patchOf(index, patches[4 * describingRecord(index) + 2]);
      const uint3 found = settle(patch, firstBit, light, candidatesOf(jobs[recordWords() * job + 1]));
      if (found.x != 0) InterlockedOr(litBits[lane / 8], found.x << 4 * (lane % 8));
      if (found.y != 0) InterlockedOr(openBits[lane / 8], found.y << 4 * (lane % 8));
      if (found.z != 0) InterlockedOr(darkJobs, 1u << inGroup);
    }
    GroupMemoryBarrierWithGroupSync();
    [branch] if (job < end && firstBit == 0) finish(job, shadow, 4 * lane, (darkJobs >> inGroup & 1) != 0);
    GroupMemoryBarrierWithGroupSync();
  }
}
