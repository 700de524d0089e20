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

TEST(ShaderCompiler, StrictReachesTheBytecode) {
  gpu::ShaderRequest request{
      {"sum", "float4 main(float4 a : A) : SV_Target { return a.x * a.y + a.z; }"}, "ps", "main"};
  const std::vector<std::uint8_t> loose = gpu::compileShader(request);
  EXPECT_EQ(gpu::compileShader(request), loose);
  request.strict = true;
  EXPECT_NE(gpu::compileShader(request), loose);
}

TEST(ShaderCompiler, NamesThatLookLikeItsLineMarkersDoNotMoveAnError) {
  const gpu::ShaderSource source{"names", R"(static float tesseraLine_
    ;
    float4 main() : SV_Target { float tesseraLine_77_1 = nothing; return 0; })"};
  EXPECT_THAT([&] { gpu::compileShader({source, "ps", "main"}); }, ThrowsMessage<Error>(HasSubstr("names:3:")));
}

}  // namespace
}  // namespace tessera::test
