// Custom materials through DXC. Wine's Direct3D cannot run what it makes, so the renderer's tests do not cover this.
#include <tessera/error.hpp>
#include <tessera/material_shader.hpp>

#include "gpu/utf8.hpp"
#include "platform/programs.hpp"

namespace tessera::test {
namespace {

using Dxc = ProgramTest;

TEST_F(Dxc, CompilesEveryExampleMaterial) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(gpu::fromUtf8(TESSERA_SOURCE_DIR "/examples/materials"))) {
    if (file.path().extension() != ".hlsl") continue;
    EXPECT_NE(compileMaterialShader(file.path()), nullptr);
    ++count;
  }
  EXPECT_GE(count, 2);
}

TEST_F(Dxc, NamesTheUsersFileAndLine) {
  write("broken.hlsl", "void customSurface(inout Surface surface) {\n  surface.roughness = nothing;\n}\n");
  try {
    compileMaterialShader(gpu::fromUtf8(path("broken.hlsl")));
    ADD_FAILURE() << "it compiled";
  } catch (const Error& error) {
    EXPECT_EQ(error.what(), path("broken.hlsl") + ":2: use of undeclared identifier 'nothing'");
  }
}

}  // namespace
}  // namespace tessera::test
