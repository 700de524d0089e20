// Walks the lists that LightCuller built. For any shader stage, and shader model 5.1 or later.
//
//   TesseraLightList lights = tesseraLightsAt(input.position);
//   [loop] for (uint i = 0; i < lights.count; ++i)
//     colour += myShade(surface, myLights[tesseraLightIndex(lights, i)]);
//
// Bind LightGrid::constants and LightGrid::table. To choose the registers, define these before the include;
// the two t registers follow one another.
#ifndef TESSERA_LIGHT_GRID_HLSLI
#define TESSERA_LIGHT_GRID_HLSLI

#include "tessera/light_grid_layout.h"

#ifndef TESSERA_LIGHT_GRID_CONSTANTS
#define TESSERA_LIGHT_GRID_CONSTANTS register(b0, space1)
#endif
#ifndef TESSERA_LIGHT_GRID_RECORDS
#define TESSERA_LIGHT_GRID_RECORDS register(t0, space1)
#endif
#ifndef TESSERA_LIGHT_GRID_INDICES
#define TESSERA_LIGHT_GRID_INDICES register(t1, space1)
#endif

ConstantBuffer<TesseraLightGridLayout> tesseraGrid : TESSERA_LIGHT_GRID_CONSTANTS;
Buffer<uint4> tesseraGridRecords : TESSERA_LIGHT_GRID_RECORDS;
Buffer<uint> tesseraGridIndices : TESSERA_LIGHT_GRID_INDICES;

struct TesseraLightList {
  uint offset;
  uint count;
  float depth;  // where to light the pixel under ShadingPoint::listDepth: the depth asked for, or very near it
};

// The host's index of the list's i-th light.
uint tesseraLightIndex(TesseraLightList lights, uint i) {
  return tesseraGridIndices[lights.offset + i];
}

// The lights for a surface inside one of the transparent boxes. `position` is SV_Position.
TesseraLightList tesseraTransparentLightsAt(float4 position) {
  TesseraLightList lights = {0, 0, position.z};
  if (tesseraGrid.firstTransparentRecord != 0) {
    const uint first =
        tesseraSliceHeader(tesseraGrid, (uint2(position.xy) - tesseraGrid.viewportOrigin) / tesseraTileSize);
    const float4 header = asfloat(tesseraGridRecords[first]);
    const float nearness = clamp(position.z * tesseraGrid.depthSign, header.x, header.y);
    const uint keys = tesseraDepthKey(tesseraGrid, header.y) - tesseraDepthKey(tesseraGrid, nearness);
    const uint4 record = tesseraGridRecords[first + 1 + uint(min(float(keys) * header.z, header.w))];
    lights.offset = record.x;
    lights.count = record.y;
    lights.depth = nearness * tesseraGrid.depthSign;
  }
  return lights;
}

// The lights for a surface that is in the depth buffer. `position` is SV_Position.
TesseraLightList tesseraLightsAt(float4 position) {
  const uint first =
      tesseraCellRecord(tesseraGrid, (uint2(position.xy) - tesseraGrid.viewportOrigin) >> tesseraGrid.cellShift);
  const float nearness = position.z * tesseraGrid.depthSign;
  uint4 record = tesseraGridRecords[first];
  if (nearness < asfloat(record.z)) {
    const uint4 farther = tesseraGridRecords[first + 1];
    if (nearness - asfloat(farther.w) < asfloat(record.z) - nearness) record = farther;
  }
  const float covered = clamp(nearness, asfloat(record.z), asfloat(record.w));
  TesseraLightList lights = {record.x, record.y, covered * tesseraGrid.depthSign};
  if (tesseraGrid.strayPointsUseSlices != 0 && covered != nearness) lights = tesseraTransparentLightsAt(position);
  return lights;
}

#endif
