// The root signature of the depth and shading passes, and what their vertex shaders hand on.
//
// TIER says how much a shader can do, so that a material pays only for what it uses:
//   0  depth only   1  factors and a normal   2  and the five core textures
//   3  and vertex colours, texture transforms and unlit surfaces   4  and the extensions and custom shaders
// TESSERA_AMBIENT adds the environment's light. Tier 4 is slow to compile, and always has it. TESSERA_SHADOW_CODE is a
// ShadowCode.
#include "shading_layout.h"

#define TESSERA_SHADOW_SPACE space5

ConstantBuffer<FrameConstants> frame : register(b0);
cbuffer BatchConstants : register(b1) {
  uint batchFeatures;
  uint tesseraBatchTextures;
};
Buffer<float4> instances : register(t0);
Buffer<float4> materials : register(t1);
Buffer<float4> lightRecords : register(t2);

bool has(uint feature) {
  return (TIER > 2 || (plainFeatures & feature) != 0) && (batchFeatures & feature) != 0;
}

bool tesseraHasTexture(uint slot) {
  return (TIER > 2 || (TIER == 2 && (tesseraCoreTextures >> slot & 1) != 0)) &&
         (tesseraBatchTextures & 1u << slot) != 0;
}

// Centroid interpolation keeps a pixel on a triangle's edge from reaching past it, to wild normals.
// Texture coordinates go without, as it would disturb their derivatives.
struct Varyings {
  float4 position : SV_Position;
#if TIER >= 1
  centroid float3 normal : NORMAL;
  nointerpolation uint material : MATERIAL;  // its first row
  centroid float3 clip : CLIP;               // for the shadows of transparent surfaces
#endif
#if TIER >= 2
  centroid float4 tangent : TANGENT;
#endif
#if TIER == 2
  float2 uv : TEXCOORD;
#elif TIER >= 3
  float4 uv : TEXCOORD;
  centroid float4 colour : COLOUR;
  // Some drivers move the centroid to the samples that passed the depth test, and both passes must cut alike.
  // So this alpha may be extrapolated. y is 0 throughout a triangle that has no vertex below the cutoff.
  float2 mask : MASK;
#endif
#if TIER == 4
  centroid float scale : SCALE;  // of the object, along the normal
#endif
};
