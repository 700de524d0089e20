#pragma once

#include <cstddef>
#include <tessera/scene.hpp>
#include <vector>

#include "common/random.hpp"

namespace tessera::app {

/// About `count` points in world space, spread over the scene's lit triangles by area. None if they have no area.
/// Takes time in step with the number of objects plus the number of triangles in the meshes.
std::vector<glm::dvec3> sampleSurfaces(const Scene& scene, std::size_t count, Random& random);

}  // namespace tessera::app
