// The lobe of KHR_materials_sheen: Conty and Kulla's distribution of fibres (2017), and their fit of its shadowing.

struct Sheen {
  float exponent;
  float4 fit;
  float fitOffset;
  float fitAtHalf;
  float viewShadowing;
  float scale;
};

float sheenFit(Sheen sheen, float x) {
  return sheen.fit.x / (1 + sheen.fit.y * pow(max(x, 1e-20), sheen.fit.z)) + sheen.fit.w * x + sheen.fitOffset;
}

float sheenShadowing(Sheen sheen, float cosine) {
  const float fit = sheenFit(sheen, min(cosine, 1 - cosine));
  return exp(cosine < 0.5 ? fit : 2 * sheen.fitAtHalf - fit);
}

Sheen prepareSheen(float roughness, float cosView) {
  // Any smoother, and the rim is thinner than a pixel.
  const float alpha = max(roughness * roughness, 0.005);
  const float smoothness = (1 - alpha) * (1 - alpha);
  Sheen sheen = (Sheen)0;
  sheen.exponent = 0.5 / alpha;
  sheen.fit =
      lerp(float4(21.5473, 3.82987, 0.19823, -1.97760), float4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
  sheen.fitOffset = lerp(-4.32054, -4.85967, smoothness);
  sheen.fitAtHalf = sheenFit(sheen, 0.5);
  sheen.viewShadowing = 1 + sheenShadowing(sheen, cosView);
  sheen.scale = (2 + 1 / alpha) / (8 * 3.14159265 * max(cosView, 1e-3));
  return sheen;
}

// Times the cosine. `halfway` is in the surface's frame, and of any length.
float sheenReflected(Sheen sheen, float3 halfway, float cosLight) {
  const float sineSquared = max(dot(halfway.xy, halfway.xy) / (dot(halfway, halfway) + 1e-12), 1e-20);
  return sheen.scale * pow(sineSquared, sheen.exponent) / (sheen.viewShadowing + sheenShadowing(sheen, cosLight));
}
