// A ray on the CPU, through the hierarchy that the GPU walks.
#pragma once

#include <optional>

#include "rays/caster_store.hpp"

namespace tessera::rays {

/// See Casters::firstHit. The instances have been settled.
std::optional<double> firstHit(const CasterStore& store, const Double3& from, const Double3& along, double end,
                               Casters::Hits hits);

/// Whether surfaces fill its view in no more than two of the axes' six directions, as the ground and a house may.
bool isOutdoors(const CasterStore& store, const Double3& place);

}  // namespace tessera::rays
