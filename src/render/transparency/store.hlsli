// For the pixel shaders of transparent surfaces: keeps a fragment for composite.hlsl.
#include "fragment.hlsli"

ConstantBuffer<TesseraLayerConstants> tesseraLayers : register(b0, space6);
RWBuffer<uint> tesseraLayerWords : register(u0, space6);
RWBuffer<uint4> tesseraLayerFragments : register(u1, space6);

// Keeps the highest keys in falling order, whichever way the fragments interleave.
void tesseraRankLayer(uint first, uint key, float3 added) {
  InterlockedMax(tesseraLayerWords[first + tesseraPeakWord], asuint(max(added.r, max(added.g, added.b))) & 0x7FFFFFFFu);
  [loop] for (uint rank = 0; rank < tesseraRanks && key != 0; ++rank) {
    uint before;
    InterlockedMax(tesseraLayerWords[first + rank], key, before);
    key = min(key, before);
  }
}

void tesseraSumLayer(uint first, TesseraLayer layer, float share) {
  const TesseraLayerSum term = tesseraTermOf(layer, share, asfloat(tesseraLayerWords[first + tesseraPeakWord]));
  uint i;
  [unroll] for (i = 0; i < 4; ++i) InterlockedAdd(tesseraLayerWords[first + tesseraSumWords + i], term.added[i]);
  [unroll] for (i = 0; i < 3; ++i) InterlockedAdd(tesseraLayerWords[first + tesseraHalvingWords + i], term.halvings[i]);
}

// `plane` is the depth at the pixel's centre, and its slopes.
void tesseraAddLayer(uint2 pixel, float3 plane, uint samples, TesseraLayer layer) {
  const uint2 place = pixel - tesseraLayers.corner;
  if (any(place >= tesseraLayers.extent)) return;
  const uint index = place.y * tesseraLayers.extent.x + place.x;
  bool stores = tesseraLayers.mode == tesseraStoreAll;
  [branch] if (!stores) {
    const uint first =
        tesseraFirstHeadWord + tesseraLayers.extent.x * tesseraLayers.extent.y + index * tesseraBandWords;
    const uint key = asuint(max(plane.x, 1e-30));
    [branch] if (tesseraLayers.mode == tesseraRank) {
      tesseraRankLayer(first, key, layer.added.rgb);
    }
    else {
      stores = key > tesseraLayerWords[first + tesseraRanks - 1];
      [branch] if (!stores) tesseraSumLayer(first, layer, float(countbits(samples)) / float(tesseraLayers.samples));
    }
  }
  [branch] if (stores) {
    uint fragment;
    InterlockedAdd(tesseraLayerWords[tesseraUsedWord], 1, fragment);
    [branch] if (fragment < tesseraLayers.capacity) {
      uint next;
      InterlockedExchange(tesseraLayerWords[tesseraFirstHeadWord + index], fragment + 1, next);
      tesseraLayerFragments[2 * fragment + 2] = tesseraFirstRowOf(plane, samples, next, layer.offset);
      tesseraLayerFragments[2 * fragment + 3] = tesseraSecondRowOf(layer);
    }
    else {
      tesseraLayerWords[tesseraRanOutWord] = 1;
    }
  }
}
