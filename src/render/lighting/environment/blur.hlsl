// Kernels that filter one cube map into another.
#include "cube.hlsli"

TextureCube<float4> source : register(t0);
SamplerState trilinear : register(s0);

// Weights of 1, 3, 3, 1 rather than a box, which would move a small sun to the middle of its texel.
[numthreads(8, 8, 1)] void halve(uint3 texel : SV_DispatchThreadID) {
  if (any(texel.xy >= job.size)) return;
  float4 sum = 0;
  [loop] for (uint i = 0; i < 4; ++i) {
    const float2 position = texel.xy + 0.125 + 0.75 * float2(i & 1, i >> 1);
    sum += source.SampleLevel(trilinear, onCube(position, texel.z, job.size), 0);
  }
  result[texel] = sum / 4;
}

    // A narrow lobe. The taps follow a spiral that thins out with the angle, and each reads the mip whose texels are
    // as wide as the gaps. Taps placed by importance would leave the lobe's tail to a few, and a sun there as spots.
    [numthreads(8, 8, 1)] void glossy(uint3 texel : SV_DispatchThreadID) {
  const float3 axis = normalize(onCube(texel.xy + 0.5, texel.z, job.size));
  const float3 right = normalize(cross(axis, texel.z / 2 == 1 ? float3(1, 0, 0) : float3(0, 1, 0)));
  const float3 up = cross(axis, right);
  const float quarterTurn = 1.5707963;
  const float goldenAngle = 2.3999632;
  const float coreSquared = 2 * job.alpha * job.alpha;
  const float growth = log(1 + quarterTurn * quarterTurn / coreSquared) / job.taps;
  float4 sum = 0;
  [loop] for (uint i = 0; i < job.taps; ++i) {
    const float grown = coreSquared * exp(growth * (i + 0.5));
    const float angle = sqrt(grown - coreSquared);
    const float solidAngle = 2 * quarterTurn * growth * grown * sin(angle) / angle;
    const float3 direction =
        cos(angle) * axis + sin(angle) * (cos(goldenAngle * i) * right + sin(goldenAngle * i) * up);
    // Texels shrink towards the cube's corners. Away from the peak, which would widen, the taps overlap further.
    const float facing = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    const float overlap = 1 + 0.5 * angle * angle / grown;
    const float mip = log2(overlap * sqrt(solidAngle / (facing * facing * facing)) * job.sourceSize / 2);
    sum += float4(source.SampleLevel(trilinear, direction, mip).rgb, 1) * (lobe(cos(angle)) * solidAngle);
  }
  result[texel] = sum / sum.a;
}
