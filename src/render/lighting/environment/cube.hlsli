// What the kernels that write cube maps have in common. A thread's Z is its face.
#include "environment_layout.h"

ConstantBuffer<PrefilterConstants> job : register(b0);
RWTexture2DArray<float4> result : register(u0);

// The point of the cube from -1 to 1 for a position on a face, in texels.
float3 onCube(float2 position, uint face, uint size) {
  const float2 uv = 2 * position / size - 1;
  const float side = (face & 1) != 0 ? -1 : 1;
  return face < 2   ? float3(side, -uv.y, -side * uv.x)
         : face < 4 ? float3(uv.x, side, side * uv.y)
                    : float3(side * uv.x, -uv.y, side);
}

// The weight of light at this cosine from a reflection, when the surface is seen head on (Karis 2013).
float lobe(float cosine) {
  const float spread = 0.5 * (1 - cosine) + 0.5 * (1 + cosine) * job.alpha * job.alpha;
  return max(cosine, 0) / (spread * spread);
}
