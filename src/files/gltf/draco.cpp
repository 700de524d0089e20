#include "files/gltf/draco.hpp"

#include <draco/compression/decode.h>

namespace tessera::files {
namespace {

Component componentOf(const draco::PointAttribute& attribute, const Json& id) {
  switch (attribute.data_type()) {
    case draco::DT_INT8:
      return Component::int8;
    case draco::DT_UINT8:
      return Component::uint8;
    case draco::DT_INT16:
      return Component::int16;
    case draco::DT_UINT16:
      return Component::uint16;
    case draco::DT_INT32:
      return Component::int32;
    case draco::DT_UINT32:
      return Component::uint32;
    case draco::DT_FLOAT32:
      return Component::float32;
    default:
      id.fail("the Draco attribute is of a type that glTF lacks");
  }
}

/// Draco stores each distinct value once. This gives one to each vertex.
Bytes valuesByVertex(const draco::PointAttribute& attribute, std::uint32_t vertexCount, std::size_t stride,
                     const Json& id) {
  const std::size_t stored = attribute.buffer() != nullptr ? attribute.buffer()->data_size() : 0;
  const bool mapped = attribute.is_mapping_identity() || attribute.indices_map_size() >= vertexCount;
  Bytes bytes(vertexCount * stride);
  for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
    if (!mapped) id.fail("the Draco attribute is shorter than its mesh");
    const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(vertex));
    if (attribute.GetBytePos(value) + stride > stored) id.fail("the Draco attribute lacks a value");
    std::memcpy(&bytes[vertex * stride], attribute.GetAddress(value), stride);
  }
  return bytes;
}

}  // namespace

DracoMesh decodeDraco(Document& document, const Json& primitive) {
  const Json extension = primitive.extension("KHR_draco_mesh_compression");
  const std::string_view stream = asText(document.view(extension["bufferView"]));
  draco::DecoderBuffer buffer;
  buffer.Init(stream.data(), stream.size());
  draco::Mesh mesh;
  const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
  if (!status.ok()) extension.fail("the Draco data is broken: {}", status.error_msg());

  DracoMesh result{.vertexCount = mesh.num_points()};
  document.spend(std::uint64_t{mesh.num_faces()} * sizeof(draco::Mesh::Face), extension);
  result.triangles.reserve(std::size_t{3} * mesh.num_faces());
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face))) {
      if (corner.value() >= mesh.num_points()) extension.fail("the Draco data has an index out of range");
      result.triangles.push_back(corner.value());
    }
  }

  for (const auto& [name, id] : extension["attributes"].members()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (attribute == nullptr || attribute->num_components() < 1) id.fail("the Draco data has no such attribute");
    const std::string key(name);
    const Json reference = primitive["attributes"][key.c_str()];
    if (!reference) continue;
    const Component component = componentOf(*attribute, id);
    const auto width = static_cast<std::size_t>(attribute->num_components());
    const std::size_t stride = width * draco::DataTypeLength(attribute->data_type());
    document.spend(result.vertexCount * stride, id);
    result.storage.push_back(valuesByVertex(*attribute, mesh.num_points(), stride, id));
    result.attributes.emplace(name, Accessor{.document = &document,
                                             .json = id,
                                             .bytes = result.storage.back(),
                                             .count = result.vertexCount,
                                             .stride = stride,
                                             .width = width,
                                             .component = component,
                                             .normalized = document.accessors[reference]["normalized"].flag()});
  }
  return result;
}

}  // namespace tessera::files
