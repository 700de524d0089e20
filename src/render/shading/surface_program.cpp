#include "render/shading/surface_program.hpp"

#include "shaders/shade_variants.hpp"

namespace tessera::render {

constexpr SurfaceProgram litProgram{"shading/shade.hlsl", shadeVariants, LeftRays::tracesIfAnyAre};

}  // namespace tessera::render
