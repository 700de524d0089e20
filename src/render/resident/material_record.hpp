// A Material as the shaders read it.
#pragma once

#include <tessera/material.hpp>

#include "render/resident/material_layout.h"

namespace tessera::render {

using MaterialRecord = std::array<hlsl::float4, hlsl::materialRows>;

MaterialRecord pack(const Material& material);

/// The two words of material_layout.h.
std::uint32_t texturesOf(const Material& material);
std::uint32_t featuresOf(const Material& material);

/// How often its volume halves red, green and blue in a metre.
glm::vec3 absorptionOf(const Material& material);

}  // namespace tessera::render
