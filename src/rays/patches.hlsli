// The samples of a patch. See tessera/rays/shadow_layout.h.
#include "bounds.hlsli"

// In a transparent patch, in place of a sample's nearness.
static const float noSample = -1e30;

struct Patch {
  uint2 corner;  // its first pixel
  float2 range;  // of nearness: from the first, to below the second
  bool transparent;
  uint firstRow;  // of a transparent patch's nearnesses, which have a float4 for each four samples of each pixel
};

uint opaquePatchCount() {
  return 2 * tesseraShadows.cellCount.x * tesseraShadows.cellCount.y;
}

static const uint noPatch = 0xFFFFFFFFu;

uint patchInBlock(uint block, uint own, uint transparentCount) {
  const uint2 blocks = (tesseraShadows.cellCount + 7) / 8;
  const uint row = block / blocks.x;
  const uint cluster = row / blocks.y;
  const uint2 cell = 8 * uint2(block - row * blocks.x, row - cluster * blocks.y) + uint2(own % 8, own / 8);
  const uint transparent = BLOCK_PATCHES * (block - 2 * blocks.x * blocks.y) + own;
  return cluster >= 2 ? (transparent < transparentCount ? opaquePatchCount() + transparent : noPatch)
         : all(cell < tesseraShadows.cellCount) ? 2 * tesseraCellIndex(4 * cell) + cluster
                                                : noPatch;
}

uint rowsPerPixel() {
  return (tesseraShadows.samples + 3) / 4;
}

// The record whose third word patchOf needs.
uint describingRecord(uint index) {
  return index < opaquePatchCount() ? index & ~1u : index;
}

// `word` is the lowest nearness of an opaque cell's nearer cluster, or a transparent patch's first pixel.
Patch patchOf(uint index, uint word) {
  Patch patch;
  patch.transparent = index >= opaquePatchCount();
  const uint row = index / 2 / tesseraShadows.cellCount.x;
  patch.corner = patch.transparent ? uint2(word & 0xFFFF, word >> 16)
                                   : 4 * uint2(index / 2 - row * tesseraShadows.cellCount.x, row);
  patch.range = patch.transparent ? float2(-1e29, 1e30)
                : index % 2 == 0  ? float2(asfloat(word), 1e30)
                                  : float2(-1e30, asfloat(word));
  patch.firstRow = 16 * rowsPerPixel() * (index - opaquePatchCount());
  return patch;
}

uint2 pixelOf(Patch patch, uint place) {
  return patch.corner + tesseraPixelInCell(place);
}

float4 nearnessesOf(Patch patch, Buffer<float4> transparentNearnesses, uint place, uint row) {
  float4 nearnesses;
  [branch] if (patch.transparent) {
    nearnesses = transparentNearnesses[patch.firstRow + place * rowsPerPixel() + row];
  }
  else {
    nearnesses = tesseraNearnesses.Load(int4(pixelOf(patch, place), row, 0));
  }
  return nearnesses;
}

// A patch's samples are numbered pixel by pixel.
float nearnessOf(Patch patch, Buffer<float4> transparentNearnesses, uint number) {
  const uint index = number & (tesseraShadows.samples - 1);
  return tesseraComponent(nearnessesOf(patch, transparentNearnesses, number >> tesseraShadows.sampleShift, index / 4),
                          index);
}

TesseraStart startOf(Patch patch, uint number, float nearness) {
  return tesseraStartOf(pixelOf(patch, number >> tesseraShadows.sampleShift), number & (tesseraShadows.samples - 1),
                        nearness);
}

bool holds(Patch patch, float nearness) {
  return nearness >= patch.range.x && nearness < patch.range.y &&
         (patch.transparent || nearness > tesseraShadows.farNearness);
}

Bound boundAround(Patch patch, Buffer<float4> transparentNearnesses) {
  Fit fit = (Fit)0;
  [loop] for (uint round = 0; round < fitRounds && (round == 0 || fit.count != 0); ++round) {
    [loop] for (uint i = 0; i < 16 * rowsPerPixel(); ++i) {
      const float4 nearnesses = nearnessesOf(patch, transparentNearnesses, i % 16, i / 16);
      [loop] for (uint k = 0; k < min(tesseraShadows.samples, 4); ++k) {
        const float nearness = tesseraComponent(nearnesses, k);
        [branch] if (holds(patch, nearness)) {
          const TesseraStart start = tesseraStartOf(pixelOf(patch, i % 16), 4 * (i / 16) + k, nearness);
          show(fit, round, start.position, start.radius);
        }
      }
    }
    endRound(fit, round);
  }
  return boundOf(fit, 0);
}
