// Turns an environment into the cube maps that shading reads.
#pragma once

#include "gpu/context.hpp"

namespace tessera::render {

struct EnvironmentMaps {
  gpu::Resource glossy;  ///< Its mips are blurred for rising roughness.
  gpu::Resource matt;    ///< The radiance of a white surface, by its normal.
  float nits = 0.0F;     ///< What a stored 1 stands for.
  float lastMip = 0.0F;
};

/// Records the work. An empty `panorama` means the studio.
EnvironmentMaps prefilter(gpu::Context& context, gpu::Resource& panorama, float peak);

/// All the faces and mips, as a TextureCube. An empty resource reads as zero.
gpu::Binding cube(gpu::Resource& texture);

}  // namespace tessera::render
