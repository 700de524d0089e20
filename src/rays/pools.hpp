// The sizes of ShadowTracer's pools. A first frame has no statistics, and is often the only one, so they start
// generous; after that they follow what frames wanted.
//
// What the pixel shaders read must fit at once. The drafts that lead to it are far larger, and serve one band of the
// view after another.
#pragma once

#include <array>
#include <tessera/shadow_tracer.hpp>

#include "rays/kernel_layout.h"
#include "tessera/rays/shadow_layout.h"

namespace tessera::rays {

using Counters = std::array<std::uint32_t, hlsl::tracerCounterCount>;

struct PoolSizes {
  std::uint64_t entries = 0;
  std::uint64_t shadows = 0;
  std::uint64_t fragments = 0;
  std::uint64_t transparentPatches = 0;
  std::uint64_t draftEntries = 0;
  std::uint64_t draftShadows = 0;
  std::uint64_t candidates = 0;
};

std::uint32_t opaqueBlockCount(const hlsl::TesseraShadowLayout& layout);
/// Of opaque patches, were every light in every list. There are no more shadows than that.
std::uint64_t mostEntries(const hlsl::TesseraShadowLayout& layout, std::uint32_t lights);

/// For a whole view.
PoolSizes wantedIn(const Counters& counters);
PoolSizes guessedFor(const ShadowInput& input, const hlsl::TesseraShadowLayout& layout, std::uint32_t lights);
/// `sizes`, with room to spare for what was `wanted`, at least `least`, and no more than buffers can hold.
PoolSizes grown(PoolSizes sizes, const PoolSizes& wanted, const PoolSizes& least,
                const hlsl::TesseraShadowLayout& layout);

std::uint32_t bandsFor(const PoolSizes& wanted, const PoolSizes& sizes);
/// For a view that has no statistics. A band too many costs little, and one too few a great deal.
std::uint32_t firstBandsFor(const PoolSizes& guessed, const PoolSizes& sizes, const hlsl::TesseraShadowLayout& layout,
                            std::uint32_t lights);

}  // namespace tessera::rays
