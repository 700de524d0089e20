// Accessors, primitive modes, compression and tangents.
#include <draco/compression/encode.h>
#include <meshoptimizer.h>

#include <glm/geometric.hpp>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

Model loadMesh(Gltf& file, int mesh) {
  file.add("nodes", fill(R"("mesh":$)", mesh));
  return file.load();
}

TEST(Geometry, StripsLoopsAndFansBecomeListsWithTheirWinding) {
  const std::vector<std::pair<Topology, Indices>> expected{{Topology::points, {0, 1, 2, 3, 4}},
                                                           {Topology::lines, {0, 1, 2, 3}},
                                                           {Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
                                                           {Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4}},
                                                           {Topology::triangles, {0, 1, 2}},
                                                           {Topology::triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
                                                           {Topology::triangles, {1, 2, 0, 2, 3, 0, 3, 4, 0}}};
  for (std::size_t mode = 0; mode < expected.size(); ++mode) {
    Gltf file;
    const int positions = file.floats("VEC3", std::vector<float>(15));
    const Model model = loadMesh(file, file.mesh(positions, "", fill(R"("mode":$)", mode)));
    EXPECT_EQ(meshOf(model).topology, expected[mode].first);
    EXPECT_EQ(meshOf(model).indices, expected[mode].second);
  }
}

TEST(Geometry, KeepsTriangleOrderAndOnlyUsedVerticesAndTakesBoundsFromThem) {
  for (const std::size_t count : {10, 200}) {
    Vec3s line;
    for (std::size_t i = 0; i < count; ++i) line.emplace_back(i, 0, 0);
    Gltf file;
    const int positions = file.accessor(bytesOf(line), 5126, "VEC3", count, R"("min":[7,7,7],"max":[0,0,0])");
    const Model model =
        loadMesh(file, file.mesh(positions, "", fill(R"("indices":$)", file.indices({8, 5, 3, 2, 3, 5}))));
    EXPECT_EQ(meshOf(model).positions, (Vec3s{{2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {8, 0, 0}}));
    EXPECT_EQ(meshOf(model).indices, (Indices{3, 2, 1, 0, 1, 2}));
    EXPECT_EQ(meshOf(model).bounds.high, glm::vec3(8, 0, 0));
  }
}

TEST(Geometry, ReadsInterleavedQuantizedAndUnalignedAttributes) {
  Gltf file;
  // Each vertex: a position, then a UV. One stray byte comes first.
  const std::vector<std::int16_t> vertices{1, 2, 3, 32767, -32768, -4, 5, 6, 0, -32767, 7, 8, -9, 0, 0};
  file.view('?' + bytesOf(vertices), R"("byteStride":10)");
  file.add("accessors", R"("bufferView":0,"byteOffset":1,"componentType":5122,"type":"VEC3","count":3.0)");
  file.add("accessors",
           R"("bufferView":0,"byteOffset":7,"componentType":5122,"type":"VEC2","count":3,"normalized":true)");
  file.accessor(bytesOf<std::uint8_t>({255, 0, 51, 0, 0, 0, 0, 255, 0}), 5121, "VEC3", 3);
  const Model model = loadMesh(file, file.mesh(0, R"("TEXCOORD_0":1,"COLOR_0":2)"));
  EXPECT_EQ(meshOf(model).positions, (Vec3s{{1, 2, 3}, {-4, 5, 6}, {7, 8, -9}}));
  EXPECT_EQ(meshOf(model).uv0, (Vec2s{{1, -1}, {0, -1}, {0, 0}}));
  EXPECT_EQ(meshOf(model).colours, (Vec4s{{1, 0, 0.2F, 1}, {0, 0, 0, 1}, {0, 1, 0, 1}}));
}

TEST(Geometry, SparseValuesReplaceAViewsOrZeros) {
  Gltf file;
  const int places = file.view("\x02");
  const int values = file.view(bytesOf(Vec3s{{4, 5, 6}}));
  const std::string sparse =
      fill(R"("sparse":{"count":1,"indices":{"bufferView":$,"componentType":5121},"values":{"bufferView":$}})", places,
           values);
  file.mesh(file.accessor(bytesOf(Vec3s(3, glm::vec3(1))), 5126, "VEC3", 3, sparse));
  file.mesh(file.add("accessors", R"("componentType":5126,"type":"VEC3","count":3,)" + sparse));
  file.add("nodes", R"("mesh":0)");
  const Model model = loadMesh(file, 1);
  EXPECT_EQ(meshOf(model, 0).positions, (Vec3s{{1, 1, 1}, {1, 1, 1}, {4, 5, 6}}));
  EXPECT_EQ(meshOf(model, 1).positions, (Vec3s{{0, 0, 0}, {0, 0, 0}, {4, 5, 6}}));
}

TEST(Geometry, NodesAndMeshesThatNameTheSameAccessorsShareOneMesh) {
  Gltf file;
  file.add("materials", "");
  file.mesh(file.trianglePositions());
  file.mesh(0, "", R"("material":0)");
  for (const int mesh : {0, 0, 1}) file.add("nodes", fill(R"("mesh":$)", mesh));
  const Model model = file.load();
  EXPECT_EQ(model.scene().objects().size(), 3U);
  EXPECT_EQ(model.scene().meshes().size(), 1U);
  EXPECT_EQ(model.scene().materials().size(), 2U);
}

TEST(Geometry, ForgivesNormalsThatAreLongZeroOrNotANumber) {
  Gltf file;
  const int normals = file.floats("VEC3", {0, 5, 0, 0, 0, 0, NAN, NAN, NAN});
  const Model model = loadMesh(file, file.mesh(file.trianglePositions(), fill(R"("NORMAL":$)", normals)));
  EXPECT_EQ(meshOf(model).normals, (Vec3s{{0, 1, 0}, {0, 0, 1}, {0, 0, 1}}));
}

/// A compressed view of the first `size` bytes of `stream`.
int meshoptView(Gltf& file, std::vector<std::uint8_t> stream, std::size_t size, const std::string& members) {
  stream.resize(size);
  return file.view(bytesOf(stream),
                   fill(R"("extensions":{"EXT_meshopt_compression":{"buffer":0,"byteOffset":$,"byteLength":$,$}})",
                        file.binary().size(), size, members));
}

Gltf meshoptFile(std::size_t missingBytes) {
  Gltf file;
  std::vector<std::uint8_t> stream(1024);
  // The exponential filter: 24 bits of mantissa under 8 of exponent.
  const Indices vertices{0, 0, 0, 0x01000003, 0, 0, 0, 0xFF000001, 0};
  std::size_t size = meshopt_encodeVertexBuffer(stream.data(), stream.size(), vertices.data(), 3, 12);
  meshoptView(file, stream, size - missingBytes,
              R"("mode":"ATTRIBUTES","filter":"EXPONENTIAL","count":3,"byteStride":12)");
  const Indices triangle{0, 1, 2};
  size = meshopt_encodeIndexBuffer(stream.data(), stream.size(), triangle.data(), 3);
  meshoptView(file, stream, size, R"("mode":"TRIANGLES","count":3,"byteStride":2)");
  file.add("accessors", R"("bufferView":0,"componentType":5126,"type":"VEC3","count":3)");
  file.add("accessors", R"("bufferView":1,"componentType":5123,"type":"SCALAR","count":3)");
  file.add("nodes", fill(R"("mesh":$)", file.mesh(0, "", R"("indices":1)")));
  return file;
}

TEST(Geometry, DecodesMeshoptAndRefusesABrokenStream) {
  const Model model = meshoptFile(0).load();
  EXPECT_EQ(meshOf(model).positions, (Vec3s{{0, 0, 0}, {6, 0, 0}, {0, 0.5F, 0}}));
  EXPECT_EQ(meshOf(model).indices, (Indices{0, 1, 2}));
  EXPECT_TRUE(meshoptFile(5).isRefused("bufferViews[0].extensions.EXT_meshopt_compression: the compressed data is"));
}

Gltf dracoFile(const Vec3s& corners, std::size_t missingBytes) {
  draco::Mesh mesh;
  mesh.set_num_points(3);
  mesh.AddFace({draco::PointIndex(0), draco::PointIndex(1), draco::PointIndex(2)});
  draco::GeometryAttribute positions;
  positions.Init(draco::GeometryAttribute::POSITION, nullptr, 3, draco::DT_FLOAT32, false, 12, 0);
  mesh.attribute(mesh.AddAttribute(positions, true, 3))->buffer()->Write(0, corners.data(), 36);
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer stream;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(mesh, &stream).ok());

  Gltf file;
  file.view({stream.data(), stream.size() - missingBytes});
  file.add("accessors", R"("componentType":5126,"type":"VEC3","count":3)");
  file.mesh(0, "", R"("extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}})");
  file.add("nodes", R"("mesh":0)");
  return file;
}

TEST(Geometry, DecodesDracoAndRefusesABrokenStream) {
  const Vec3s corners{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}};
  EXPECT_EQ(meshOf(dracoFile(corners, 0).load()).positions, corners);
  EXPECT_TRUE(dracoFile(corners, 9).isRefused("KHR_draco_mesh_compression: the Draco data is broken"));
}

/// Two triangles that face +Z and share the edge x = 0, about which the second UV set is mirrored.
Gltf mirroredRoof(const std::string& material, bool withNormals) {
  Gltf file;
  file.floats("VEC3", {0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0});
  file.floats("VEC2", {0, 0, 1, 0, 0, 1, 0, -1});
  file.floats("VEC2", {0, 1, 0, 0, 1, 1, 1, 1});
  file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  file.floats("VEC4", std::vector<float>(16, 1.0F));
  file.indices({0, 2, 1, 0, 1, 3});
  file.texture(0);
  file.add("materials", material);
  file.mesh(0, fill(R"("TEXCOORD_0":1,"TEXCOORD_1":2,$)", withNormals ? R"("NORMAL":3)" : R"("TANGENT":4)"),
            R"("indices":5,"material":0)");
  file.add("nodes", R"("mesh":0)");
  return file;
}

TEST(Tangents, FollowTheNormalMapsUvSetAndSplitOnAMirrorSeamWithOrWithoutNormals) {
  for (const bool withNormals : {true, false}) {
    const Model model = mirroredRoof(R"("normalTexture":{"index":0,"texCoord":1})", withNormals).load();
    const Mesh& mesh = meshOf(model);
    EXPECT_EQ(mesh.normals.empty(), !withNormals);
    ASSERT_EQ(mesh.positions.size(), 6U);
    const Vec3s corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 0, 0}};
    for (std::size_t corner = 0; corner < 6; ++corner) {
      EXPECT_EQ(mesh.positions[mesh.indices[corner]], corners[corner]);
      EXPECT_EQ(mesh.tangents[mesh.indices[corner]], corner < 3 ? glm::vec4(1, 0, 0, 1) : glm::vec4(-1, 0, 0, -1));
    }
  }
}

TEST(Tangents, AreMadeOnlyForMaterialsThatNeedThem) {
  EXPECT_TRUE(meshOf(mirroredRoof(R"("name":"hair")", true).load()).tangents.empty());
  const Vec4s alongY(4, {0, 1, 0, 1});  // u runs along +Y and v along +X, so the image's top is at -X
  EXPECT_EQ(meshOf(mirroredRoof(R"("name":"hair")", true).load({.materialsWithTangents = {"hair"}})).tangents, alongY);
  const std::string brushed = R"("extensions":{"KHR_materials_anisotropy":{"anisotropyStrength":0.5}})";
  EXPECT_EQ(meshOf(mirroredRoof(brushed, true).load()).tangents, alongY);
}

}  // namespace
}  // namespace tessera::test
