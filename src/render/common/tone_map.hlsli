// From exposed radiance to a display's linear range, and on to sRGB. Custom materials see these names.

// As in ToneMap.
static const uint tesseraToneMapNeutral = 0;
static const uint tesseraToneMapAces = 1;

// Khronos PBR Neutral: keeps base colours as they are up to 0.8, then rolls off towards white.
float3 tesseraNeutral(float3 colour) {
  const float fresnel = 0.04;
  const float knee = 0.8 - fresnel;
  const float darkest = min(colour.r, min(colour.g, colour.b));
  colour -= darkest < 2 * fresnel ? darkest - darkest * darkest / (4 * fresnel) : fresnel;
  const float peak = max(max(colour.r, colour.g), max(colour.b, knee));
  const float newPeak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return lerp(newPeak, colour * (newPeak / peak), 1 / (0.15 * (peak - newPeak) + 1));
}

// Stephen Hill's fit of the ACES reference and output transforms, brightened so that mid grey stays.
float3 tesseraAces(float3 colour) {
  const float3x3 fitFromLinear = {0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777};
  const float3x3 linearFromFit = {1.60475,  -0.53108, -0.07367, -0.10208, 1.10813,
                                  -0.00605, -0.00327, -0.07276, 1.07602};
  const float3 v = mul(fitFromLinear, colour / 0.6);
  return mul(linearFromFit, (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

float3 tesseraToneMapped(float3 colour, uint toneMap) {
  [branch] if (toneMap == tesseraToneMapNeutral) {
    colour = tesseraNeutral(colour);
  }
  else if (toneMap == tesseraToneMapAces) {
    colour = tesseraAces(colour);
  }
  return saturate(colour);
}

float3 tesseraSrgbFromLinear(float3 colour) {
  const float3 steep = step(colour, 0.0031308);
  return lerp(1.055 * pow(max(colour, 0.0031308), 1 / 2.4) - 0.055, 12.92 * colour, steep);
}

float3 tesseraLinearFromSrgb(float3 colour) {
  return lerp(pow((max(colour, 0) + 0.055) / 1.055, 2.4), colour / 12.92, step(colour, 0.04045));
}
