// Tells a mesh whose exporter turned its triangles round from a part of a building.
#pragma once

#include <tessera/box.hpp>
#include <tessera/casters.hpp>

namespace tessera::rays {

/// Whether it is closed, with its fronts within. Vertices that nearly coincide count as one.
bool isInsideOut(const CasterGeometry& geometry, const Box& bounds, const ParallelFor& threads);

}  // namespace tessera::rays
