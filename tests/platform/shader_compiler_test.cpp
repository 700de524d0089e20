// vkd3d's compiler on Linux, and DXC on Windows.
#include "gpu/shader_compiler.hpp"

#include <gmock/gmock.h>

#include <tessera/error.hpp>

namespace tessera::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ShaderCompiler, WhatTheIncludeFinderThrowsReachesTheCaller) {
  const auto find = [](const std::string& name, const std::string& /*includer*/) {
    if (name == "inner") throw std::domain_error("refused");
    return gpu::ShaderSource{name, "#include \"inner\"\n"};
  };
  EXPECT_THAT([&] { gpu::compileShader({{"main", "#include \"outer\"\n"}, "ps", "main", {}, find}); },
              ThrowsMessage<std::domain_error>(HasSubstr("refused")));
}

TEST(ShaderCompiler, NamesThatLookLikeItsLineMarkersDoNotMoveAnError) {
  const gpu::ShaderSource source{"names", R"(static float tesseraLine_
    ;
    float4 main() : SV_Target { float tesseraLine_77_1 = nothing; return 0; })"};
  EXPECT_THAT([&] { gpu::compileShader({source, "ps", "main"}); }, ThrowsMessage<Error>(HasSubstr("names:3:")));
}

}  // namespace
}  // namespace tessera::test
