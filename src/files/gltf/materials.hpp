#pragma once

#include <map>

#include "files/gltf/document.hpp"
#include "files/gltf/geometry.hpp"

namespace tessera::files {

/// The images that materials use. They are handed out empty and decoded later, all at once.
class ImageQueue {
 public:
  explicit ImageQueue(Document& document) : document_(document), byIndex_(document.images.size()) {}

  /// One pointer for each image of the file, and for each file that several images name.
  std::shared_ptr<const Image> request(const Json& reference);
  [[nodiscard]] std::size_t size() const { return queue_.size(); }
  /// Threads may decode different entries at once.
  void decode(std::size_t entry) const;

 private:
  Document& document_;
  std::vector<std::shared_ptr<Image>> byIndex_;
  std::map<std::string_view, std::shared_ptr<Image>> byUri_;
  std::vector<std::pair<Json, std::shared_ptr<Image>>> queue_;
};

struct ImportedMaterial {
  Material material;
  VertexNeeds needs;
};

/// Factors are clamped to their ranges. An absent `json` gives glTF's default material.
ImportedMaterial readMaterial(Document& document, ImageQueue& images, const Json& json);

}  // namespace tessera::files
