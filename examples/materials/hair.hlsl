// Hair, after Kajiya and Kay (1989), with the two shifted highlights of Scheuermann (2004).
// The strands run along the texture's V axis. Red in the custom0 texture darkens and tilts each one.
//   tessera render model.glb --material Hair=examples/materials/hair.hlsl -o hair.png

float noise(float x) {
  const float2 corners = frac(sin((floor(x) + float2(0, 1)) * 12.9898) * 43758.547);
  return lerp(corners.x, corners.y, smoothstep(0, 1, frac(x)));
}

void customSurface(inout Surface surface) {
  // x: strands across the texture, y: how much their tilt varies, z: how much their colour varies.
  const float4 strands = parameter(0, float4(400, 0.25, 0.6, 0));
  const float across = surface.uv0.x * strands.x;
  // Strands that are thinner than a pixel would flicker.
  const float variation = (noise(across) - 0.5) * saturate(1.5 - fwidth(across)) + surface.custom0.r - 1;
  surface.baseColour *= saturate(1 + strands.z * variation);
  surface.user.x = strands.y * variation;
}

// A cylinder reflects into a cone around its axis.
float highlight(Surface surface, float3 halfway, float tilt, float sharpness) {
  const float along = dot(normalize(surface.bitangent + (tilt + surface.user.x) * surface.normal), halfway);
  return pow(saturate(1 - along * along), 0.5 * sharpness);
}

float3 customResponse(Surface surface, IncomingLight light) {
  // Each is tilt, sharpness and strength: light from the strand's surface is white, that from within is coloured.
  const float4 outer = parameter(1, float4(-0.08, 220, 0.3, 0));
  const float4 inner = parameter(2, float4(0.14, 45, 1.0, 0));
  const float3 halfway = normalize(light.direction + surface.toViewer);
  const float3 shine = outer.z * highlight(surface, halfway, outer.x, outer.y) +
                       inner.z * highlight(surface, halfway, inner.x, inner.y) * surface.baseColour;
  // Light scatters a little way round the back.
  const float wrapped = saturate((dot(surface.normal, light.direction) + 0.25) / 1.25);
  return (0.8 * surface.baseColour + shine) / pi * wrapped * light.colour * light.attenuation;
}
