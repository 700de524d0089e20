// Toon shading: light in flat bands, a highlight with a hard edge, and an inked outline.
//   tessera render model.glb --material Body=examples/materials/toon.hlsl -o toon.png

// x: bands of light, y: the highlight's radius in radians, z: its strength, w: the outline's width.
float4 style() {
  return parameter(0, float4(3, 0.14, 0.6, 0.28));
}

// 0 where the surface turns away from the viewer, and 1 elsewhere.
float uninked(Surface surface) {
  return smoothstep(style().w - 0.03, style().w + 0.03, abs(dot(surface.normal, surface.toViewer)));
}

void customSurface(inout Surface surface) {
  const float3 ink = parameter(1, float4(0.02, 0.02, 0.03, 0)).rgb;
  surface.baseColour = lerp(ink, surface.baseColour, uninked(surface));
}

float3 customResponse(Surface surface, IncomingLight light) {
  const float level = saturate(dot(surface.normal, light.direction)) * style().x;
  const float banded = (floor(level) + smoothstep(0, 0.04, frac(level))) / style().x;
  const float offPeak = length(cross(surface.normal, normalize(light.direction + surface.toViewer)));
  const float highlight = style().z * uninked(surface) * (1 - smoothstep(0.9 * style().y, style().y, offPeak));
  return (surface.baseColour + highlight) / pi * banded * light.colour * light.attenuation;
}
