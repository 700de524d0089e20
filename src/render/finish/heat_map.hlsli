// The colours and the legend of Show::lights. The scale is fixed, so that two pictures can be compared.

static const uint legendSteps = 10;  // 0, then the powers of two up to 256

// Black for no lights, then blue, cyan, green, yellow, red and white, by doublings.
float3 heat(float lights) {
  const float t = lights < 0.5 ? -2 : 0.625 * log2(lights);
  const float3 colour = float3(saturate(t - 2), saturate(t + 0.1) - saturate(t - 3) + saturate(t - 4),
                               saturate(0.5 * t + 1) - saturate(t - 1) + saturate(t - 4));
  return colour * colour;
}

// Digits of 3x5 dots, row by row from the top left in the lowest bit.
bool inDigit(uint digit, uint2 place) {
  const uint pairs[5] = {0x749A7B6F, 0x79E773E7, 0x79CF49ED, 0x49277BCF, 0x79EF7BEF};
  return all(place < uint2(3, 5)) && ((pairs[digit / 2] >> (16 * (digit % 2) + 3 * place.y + place.x)) & 1) != 0;
}

// A row of swatches in the bottom left corner, each over its number.
float3 withLegend(float3 colour, uint2 pixel, uint2 size) {
  const uint dotSize = max(min(size.x / 480, size.y / 270), 1);
  const uint2 place = (pixel - uint2(4 * dotSize, size.y - 18 * dotSize)) / dotSize;
  const uint2 swatch = uint2(15, 14);
  if (size.x < 160 || size.y < 40 || any(place >= swatch * uint2(legendSteps, 1))) return colour;
  const uint lights = (1u << (place.x / swatch.x)) / 2;
  if (place.y < 7) return heat(lights);

  const uint digits = lights >= 100 ? 3 : lights >= 10 ? 2 : 1;
  const uint column = place.x % swatch.x - (swatch.x - 4 * digits + 1) / 2;
  const uint following = digits - 1 - column / 4;
  const uint digit = lights / (following == 2 ? 100 : following == 1 ? 10 : 1) % 10;
  return column < 4 * digits && inDigit(digit, uint2(column % 4, place.y - 8)) ? 1 : 0;
}
