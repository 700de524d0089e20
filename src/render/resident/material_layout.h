// A material as the shaders read it.
#ifndef TESSERA_RENDER_MATERIAL_LAYOUT_H
#define TESSERA_RENDER_MATERIAL_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// As in TextureSlot. A draw has a word with the bit 1 << slot for each of its textures.
static const uint slotNormal = 2;
static const uint slotAnisotropy = 5;
static const uint slotClearcoatNormal = 8;
static const uint textureSlots = 17;

// The bits of its other word.
static const uint featureBlend = 1U << 0U;
static const uint featureMask = 1U << 1U;
static const uint featureFlat = 1U << 2U;
static const uint featureUnlit = 1U << 3U;
static const uint featureTextureTransforms = 1U << 4U;  // or the second UV set
static const uint featureVertexColours = 1U << 5U;
static const uint featureSpecular = 1U << 6U;  // or an index of refraction
static const uint featureAnisotropy = 1U << 7U;
static const uint featureClearcoat = 1U << 8U;
static const uint featureSheen = 1U << 9U;
static const uint featureTransmission = 1U << 10U;
static const uint featureRefraction = 1U << 11U;  // transmission that bends or blurs
static const uint featureCustom = 1U << 12U;
static const uint featureCoverageMips = 1U << 13U;   // a mask's; see TextureUse
static const uint featureUnlitEmission = 1U << 14U;  // lines and points with no normals

// The rows of a material in its Buffer<float4>.
static const uint rowBaseColour = 0;
static const uint rowEmissive = 1;         // emissive, alpha cutoff
static const uint rowFactors = 2;          // metallic, roughness, normal scale, occlusion strength
static const uint rowSpecular = 3;         // colour, strength
static const uint rowAnisotropy = 4;       // the direction times the strength
static const uint rowClearcoat = 5;        // strength, roughness, normal scale
static const uint rowSheen = 6;            // colour, roughness
static const uint rowTransmission = 7;     // transmission, thickness, index of refraction
static const uint rowAbsorption = 8;       // how often each channel halves in a metre
static const uint rowGivenParameters = 9;  // a bit for each of the next four rows that is set
static const uint rowParameters = 10;
static const uint rowTextureTransforms = 14;  // for each slot: (u from uv0, uv1), (v from uv0, uv1), offset
static const uint materialRows = rowTextureTransforms + 3 * textureSlots;

TESSERA_LAYOUT_END

#endif
