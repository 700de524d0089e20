// The casters as the GPU holds them. Not for hosts: tessera/shadows.hlsli needs it.
//
// Both levels of the hierarchy lie in one buffer of slots, each of three uint4 rows. A slot is one of:
//
//   node    Up to four children, which lie side by side. Their boxes are bytes on a grid.
//             the grid's corner; its three steps, each the top 10 bits of a positive float
//             the children's low x, y and z; the distance in slots to the first child
//             their high x, y and z; a tag for each
//   pair    Two triangles (a, b, c) and (a, c, d) in the mesh's space: a row for each of a, b and c, with d in the
//           last column. A lone triangle has d = a.
//   entry   The way from the top level into a mesh, or into one of its branches: the rows of the matrix from the
//           world's axes to the mesh's, and in the last column the instance, a link and the instance's size.
//
// Each attribute that a mesh has is one more run of slots behind its hierarchy, in which a pair's values lie at the
// pair's place. A corner has two words: (a, b) of the first triangle, (a, c) of the second, and then their last.
#ifndef TESSERA_RAYS_CASTER_LAYOUT_H
#define TESSERA_RAYS_CASTER_LAYOUT_H

#include "tessera/interop.h"

TESSERA_LAYOUT_BEGIN

// A link is a slot, and above that the low six bits of a tag: the slot's kind, and a pair's lean.
static const uint tesseraSlotBits = 26;
static const uint tesseraSlotMask = (1U << tesseraSlotBits) - 1;
static const uint tesseraNodeTag = 0x00;
static const uint tesseraPairTag = 0x10;
static const uint tesseraEntryTag = 0x20;
static const uint tesseraSpaceTag = 0x30;  // into an entry's space and no further; with slot 0, back to the world's
static const uint tesseraPresentTag = 0x80;
// A lean is the sine by which the normals of a smooth triangle differ from its face's, in this many parts.
static const uint tesseraLeanParts = 24;

// The top level is several trees, whose roots follow slot 0.
static const uint tesseraFirstRoot = 1;
// No tree has more levels of nodes than this, so the stack cannot overflow.
static const uint tesseraDeepestTree = 18;

// A triangle is as thick as this share of its coordinates, and boxes are padded by the second. That is more than
// all rounding, so what a ray hits never depends on the boxes.
static const float tesseraTriangleRounding = 1.0F / 1048576;
static const float tesseraBoxRounding = 4 * tesseraTriangleRounding;

// An instance is a TesseraInstance whose `user` has the surface, its distortion and whether it is mirrored. Then
// comes its box around its translation: the centre, with its mesh's number of slots; the half size, with the attributes
// that its mesh has.
static const uint tesseraInstanceRows = 6;
static const uint tesseraDistortionShift = 24;  // how much more its normals may lean, in four bits of 15ths
static const uint tesseraMirrored = 1U << 31U;
static const uint tesseraHasUv0 = 1;
static const uint tesseraHasUv1 = 2;
static const uint tesseraHasColours = 4;
static const uint tesseraHasAlphas = 256;    // among its colours, other than 1
static const uint tesseraIsInsideOut = 512;  // closed, with its fronts within

// A surface: (flags, cutoff, a mode of eight bits for each channel), two rows of factors, how often it halves
// the light if it is even or its absorption if that has any, and for each channel (u from uv, the texture's first row),
// (v from uv, its size). A row of texels is a block of 4x4 bytes.
static const uint tesseraChannelCount = 6;  // red, green, blue, alpha, transmission, metallic
static const uint tesseraSurfaceRows = 4 + 2 * tesseraChannelCount;
static const uint tesseraHalvingParts = 4096;
static const uint tesseraSurfaceSolid = 1;   // stops all light, unless vertex colours say otherwise
static const uint tesseraSurfaceSheer = 2;   // nowhere stops all light, on the same terms
static const uint tesseraSurfaceEven = 128;  // is the same all over, on the same terms
static const uint tesseraSurfaceTakesColours = tesseraHasColours;
static const uint tesseraSurfaceTakesAlphas = tesseraHasAlphas;
static const uint tesseraSurfaceOneSided = 8;
static const uint tesseraSurfaceGlows = 16;
static const uint tesseraSurfaceMasked = 32;
static const uint tesseraSurfaceOfBody = 64;
static const uint tesseraSurfaceAbsorbs = 512;
static const uint tesseraFirstTexturedBit = 16;  // of one for each channel
// Below these, two bits for each axis say how it wraps: repeat, clamp, mirror.
static const uint tesseraModeNearest = 16;
static const uint tesseraModeUv1 = 32;

TESSERA_LAYOUT_END

#endif
