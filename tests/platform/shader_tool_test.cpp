// The tool behind tessera_add_shader: vkd3d's compiler on Linux, and DXC on Windows.
#include "platform/programs.hpp"

namespace tessera::test {
namespace {

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

class ShaderTool : public ProgramTest {
 protected:
  ShaderTool() {
    write("main.hlsl",
          "\xEF\xBB\xBF#include \"lib/outer.hlsli\"\r\n#include <lib/outer.hlsli>\r\n"
          "float4 main() : SV_Target { return inner() * SCALE * FLAG; }\r\n");
    write("folder/lib/outer.hlsli", "#ifndef OUTER\n#define OUTER\n  #  include \"inner.hlsli\"\n#endif\n");
    write("folder/lib/inner.hlsli", "float inner() { return 0.5; }");
    write("inner.hlsli", "#error an include is looked for beside the file that names it\n");
  }

  [[nodiscard]] Outcome compile(const std::string& scale = "2") const {
    return run(SHADER_TOOL, {path("out/code.hpp"), "engine::shaders::code", path("main.hlsl"), "ps", "main",
                             "-I" + path("folder"), "-DSCALE=" + scale, "-DFLAG"});
  }
};

TEST_F(ShaderTool, WritesBytecodeAndTheFilesThatItRead) {
  const Outcome outcome = compile();
  ASSERT_TRUE(outcome.succeeded) << outcome.output;
  const std::string header = read("out/code.hpp");
  EXPECT_TRUE(contains(header, "namespace engine::shaders {"));
  EXPECT_TRUE(contains(header, " code[] = {68,88,66,67,"));  // "DXBC", also the container of DXIL
  EXPECT_FALSE(contains(header, "{68,88,66,67,0,0,0,0,")) << "Direct3D refuses bytecode that has no hash";
  EXPECT_TRUE(contains(read("out/code.hpp.d"), "tessera\\ é光\\ "));
  EXPECT_TRUE(contains(read("out/code.hpp.d"), "/folder/lib/inner.hlsli"));

  ASSERT_TRUE(compile("3").succeeded);
  EXPECT_NE(read("out/code.hpp"), header);
}

TEST_F(ShaderTool, NamesTheFileAndLineOfAnError) {
  write("folder/lib/inner.hlsli", "\n\nfloat inner() { return nothing; }\n");
  const Outcome outcome = compile();
  EXPECT_FALSE(outcome.succeeded);
  EXPECT_TRUE(outcome.output.starts_with(path("folder/lib/inner.hlsli") + ":3:")) << outcome.output;
  EXPECT_EQ(read("out/code.hpp"), "");
}

TEST_F(ShaderTool, NamesAMissingInclude) {
  write("folder/lib/inner.hlsli", "#include \"absent.hlsli\"\n");
  const Outcome outcome = compile();
  EXPECT_FALSE(outcome.succeeded);
  EXPECT_TRUE(contains(outcome.output, "absent.hlsli")) << outcome.output;
}

TEST_F(ShaderTool, RefusesAHugeFileByName) {
  write("folder/lib/inner.hlsli", std::string((16U << 20U) + 1, ' '));
  const Outcome outcome = compile();
  EXPECT_FALSE(outcome.succeeded);
  EXPECT_TRUE(contains(outcome.output, "inner.hlsli: a shader's source may be at most 16 MiB")) << outcome.output;
}

}  // namespace
}  // namespace tessera::test
