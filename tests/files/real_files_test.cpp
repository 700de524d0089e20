// Files from real exporters. They are not part of the project: see docs/gltf.md.
#include <glm/geometric.hpp>
#include <sstream>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

class RealFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(path("SOURCES.md"))) GTEST_SKIP() << "../shared/assets is absent";
  }

  static std::filesystem::path path(const std::string& name) {
    return std::filesystem::path(TESSERA_SOURCE_DIR "/../shared/assets") / std::u8string(name.begin(), name.end());
  }
};

struct Listed {
  std::string name;
  std::size_t triangles = 0;
  std::size_t nodes = 0;
  std::size_t lights = 0;
};

/// Rows have the form: | `name` | description | 262,267 / 1 / 0 / 25 | ...
std::vector<Listed> listedModels(const std::string& table) {
  std::vector<Listed> models;
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    // Rows for a whole folder, or without counts, say nothing of one file.
    if (!line.starts_with("| `") || line.starts_with("| `environment") || line.find("/*.") != std::string::npos ||
        line.find("| not counted |") != std::string::npos) {
      continue;
    }
    Listed& model = models.emplace_back(Listed{line.substr(3, line.find('`', 3) - 3)});
    std::string counts = line.substr(line.find('|', line.find('|', 1) + 1) + 1);
    std::erase_if(counts, [](char c) { return c == ',' || c == '/'; });
    std::istringstream(counts) >> model.triangles >> model.nodes >> model.lights;
  }
  return models;
}

TEST_F(RealFiles, EveryModelHasTheTrianglesNodesAndLightsThatAreListed) {
  const std::vector<Listed> models = listedModels(contentsOf(path("SOURCES.md")));
  ASSERT_GT(models.size(), 40U);
  for (Listed listed : models) {
    SCOPED_TRACE(listed.name);
    const char* unsupported = listed.name.find("KTX2") != std::string::npos ? "KHR_texture_basisu"
                              : listed.name.starts_with("real/FmeBatched")  ? "CESIUM_RTC"
                                                                            : nullptr;
    if (unsupported != nullptr) {
      EXPECT_TRUE(failsWith(unsupported, [&] { Model(path(listed.name)); }));
      continue;
    }
    // The list goes by accessors. The headers of this file's Draco streams give fewer faces.
    if (listed.name.ends_with("Buggy.gltf")) listed.triangles = 474329;
    // One of its three lights is on no node.
    if (listed.name.ends_with("/lights.gltf")) listed.lights = 2;

    Model model(path(listed.name));
    std::size_t triangles = 0;
    for (std::uint32_t object = 0; object < model.scene().objects().slotCount(); ++object) {
      const Mesh& mesh = meshOf(model, object);
      if (mesh.topology == Topology::triangles) triangles += mesh.indices.size() / 3;
    }
    EXPECT_EQ(triangles, listed.triangles);
    EXPECT_EQ(model.info().nodes, listed.nodes);
    EXPECT_EQ(model.scene().lights().size(), listed.lights);
    for (std::size_t clip = 0; clip < model.animations().size(); ++clip) {
      model.selectAnimation(clip);
      model.pose(model.animations()[clip].seconds / 3);
      for (const NamedCamera& named : model.cameras()) EXPECT_NO_THROW(validate(named.camera));
    }
  }
}

TEST_F(RealFiles, GeneratedTangentsAgreeWithBlendersMikkTSpace) {
  const std::filesystem::path file = path("features/NormalTangentMirrorTest/NormalTangentMirrorTest.glb");
  std::string bytes = contentsOf(file);
  bytes.replace(bytes.find("\"TANGENT\""), 9, "\"_IGNORE\"");
  const Model original(file);
  const Model stripped(Folder().write("stripped.glb", bytes));
  const Mesh& supplied = meshOf(original);
  const Mesh& generated = meshOf(stripped);
  ASSERT_EQ(generated.indices.size(), supplied.indices.size());
  float worst = 0;
  for (std::size_t corner = 0; corner < supplied.indices.size(); ++corner) {
    worst = std::max(worst, glm::distance(generated.tangents[generated.indices[corner]],
                                          supplied.tangents[supplied.indices[corner]]));
  }
  EXPECT_LT(worst, 1e-3F);
}

}  // namespace
}  // namespace tessera::test
