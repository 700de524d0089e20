// A fixed pattern from 0 to 1 whose values are spread evenly over any few neighbouring pixels: the R2 sequence of
// Martin Roberts. In integers, so that every shader gets the same.
#ifndef TESSERA_RENDER_NOISE_HLSLI
#define TESSERA_RENDER_NOISE_HLSLI

float tesseraNoise(uint2 pixel, uint offset) {
  return float((pixel.x * 0xC13FA9A9u + pixel.y * 0x91E10DA5u + offset) >> 8) * (1.0 / 16777216);
}

// Added to sRGB before it is rounded to 8 bits. It is less than half a code, so a colour that lies on one stays there.
float tesseraDither(uint2 pixel) {
  return (tesseraNoise(pixel, 0) - 0.5) * (0.88 / 255);
}

#endif
