// A caster's triangles in the world, and how they stand to a light. Rays and beams share this. Not for hosts.
#ifndef TESSERA_RAYS_FACES_HLSLI
#define TESSERA_RAYS_FACES_HLSLI

#include "tessera/rays/surfaces.hlsli"

// A ShadowLight for each light.
Buffer<float4> tesseraShadowLights : register(t5, TESSERA_SHADOW_SPACE);

// For tesseraTowards.
float4 tesseraPlaceOf(float4 light) {
  return float4(light.xyz, light.w > 0 ? 1 : 0);
}

struct TesseraPair {
  float3 a;
  float3 b;
  float3 c;
  float3 d;
  float size;  // its largest coordinate
};

float3 tesseraPlaced(TesseraPlacing placing, float3 v) {
  precise float3 position =
      float3(tesseraDot(placing.axes[0], v), tesseraDot(placing.axes[1], v), tesseraDot(placing.axes[2], v)) +
      placing.offset;
  return position;
}

TesseraPair tesseraPairAt(TesseraPlacing placing, uint link) {
  const float4 a = tesseraSlotRow(link, 0);
  const float4 b = tesseraSlotRow(link, 1);
  const float4 c = tesseraSlotRow(link, 2);
  TesseraPair pair;
  pair.a = tesseraPlaced(placing, a.xyz);
  pair.b = tesseraPlaced(placing, b.xyz);
  pair.c = tesseraPlaced(placing, c.xyz);
  pair.d = tesseraPlaced(placing, float3(a.w, b.w, c.w));
  pair.size = tesseraLargest(max(max(abs(pair.a), abs(pair.b)), max(abs(pair.c), abs(pair.d))));
  return pair;
}

// How far from where it was drawn rounding may have put it.
float tesseraRoundingOf(TesseraPlacing placing, TesseraPair pair) {
  precise float rounding = tesseraTriangleRounding * mad(tesseraLargest(placing.offset), 0.125, pair.size);
  return rounding;
}

// 0 for a flat triangle.
float tesseraLeanOf(TesseraPlacing placing, uint link) {
  const uint lean = ((link >> tesseraSlotBits) & 15) * (15 + ((placing.surface >> tesseraDistortionShift) & 15));
  return float(min(lean, 15 * 15)) * (1.0 / (15 * tesseraLeanParts));
}

struct TesseraFace {
  float3 corner;
  float3 normal;      // on the light's side
  float lightHeight;  // above the plane; for a directional light, the sine
  float span;         // the largest extent of an edge
  float thinness;     // that squared, over twice the area
  bool counterClockwise;
  bool cameraWithLight;  // on the same side
  bool edgeOn;           // it has no area, or the light lies in its plane, so it casts nothing
};

TesseraFace tesseraFaceOf(float3 a, float3 b, float3 c, float4 light) {
  TesseraFace face;
  face.corner = a;
  face.span = tesseraLargest(max(abs(b - a), abs(c - a)));
  const float scale = tesseraScaleFor(face.span);
  const float3 across = tesseraCross((b - a) * scale, (c - a) * scale);
  const float areaSquared = tesseraDot(across, across);
  face.thinness = rsqrt(max(areaSquared, 1e-30));
  precise float3 normal = across * face.thinness;
  const float height = tesseraDot(normal, tesseraTowards(light, a));
  precise float slack =
      tesseraTriangleRounding * mad(tesseraDot(abs(normal), abs(a)), light.w, 8 * tesseraLargest(light.xyz));
  face.counterClockwise = height > 0;
  face.normal = face.counterClockwise ? normal : -normal;
  face.lightHeight = abs(height);
  face.cameraWithLight = tesseraDot(face.normal, tesseraTowards(tesseraShadows.camera, a)) > 0;
  face.edgeOn = !(areaSquared > 1e-30 && face.lightHeight > slack);
  return face;
}

// A light is often placed just behind the panel or lens that stands for it. But a ceiling that glows does not hold
// the lamps of the storey above.
bool tesseraHolds(float3 centre, float3 halfSize, float4 light, bool generous) {
  const float scale = tesseraScaleFor(tesseraLargest(halfSize));
  precise float3 beyond = max(abs(light.xyz - centre) - halfSize, 0) * scale;
  const float sizeSquared = tesseraDot(halfSize * scale, halfSize * scale);
  precise float marginSquared = clamp(0.0625 * scale * scale, 0.0001 * sizeSquared, 0.04 * sizeSquared);
  return light.w != 0 && tesseraDot(beyond, beyond) <= (generous ? marginSquared : 0);
}

// A light shines out of the glowing thing that holds it. And it shines in through the back of a one-sided surface
// that the camera looks in through too, as into a doll's house; but a lamp's housing stays shut, and so do the walls
// around a camera. In a smooth mesh that is inside out, the facets between the two outlines would cast a jagged rim.
bool tesseraLetsThrough(TesseraPlacing placing, uint flags, uint link, TesseraFace face, float4 light) {
  const bool seesBack = face.counterClockwise == ((placing.surface & tesseraMirrored) != 0);
  bool through = false;
  [branch] if (seesBack && (flags & (tesseraSurfaceGlows | tesseraSurfaceOneSided)) != 0) {
    const uint4 size = tesseraInstances[placing.instance + 5];
    const bool glows = (flags & tesseraSurfaceGlows) != 0;
    const bool insideOut = (size.w & tesseraIsInsideOut) != 0;
    [branch] if (glows || insideOut || (face.cameraWithLight && tesseraShadows.eyeIsOutdoors != 0)) {
      precise float3 centre = asfloat(tesseraInstances[placing.instance + 4].xyz) + placing.offset;
      const bool holdsCamera = all(abs(tesseraShadows.eye.xyz - centre) < asfloat(size.xyz));
      const bool lookedThrough =
          face.cameraWithLight && tesseraDot(face.normal, tesseraTowards(tesseraShadows.eye, face.corner)) > 0;
      const bool open = insideOut ? lookedThrough || tesseraLeanOf(placing, link) != 0
                                  : lookedThrough && tesseraShadows.eyeIsOutdoors != 0;
      through = tesseraHolds(centre, asfloat(size.xyz), light, glows || !insideOut)
                    ? glows
                    : open && !holdsCamera && (flags & tesseraSurfaceOneSided) != 0;
    }
  }
  return through;
}

#endif
