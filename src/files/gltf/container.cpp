#include "files/gltf/container.hpp"

#include <bit>
#include <cstring>

#include "files/text.hpp"

namespace tessera::files {
namespace {

using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little, "glTF's binary data is read as it lies");

std::uint32_t wordAt(ByteSpan bytes, std::size_t offset) {
  if (offset + 4 > bytes.size()) fail("the file is cut short within a GLB header");
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], 4);
  return word;
}

bool isChunk(ByteSpan file, std::size_t offset, std::string_view type) {
  return offset + 8 <= file.size() && asText(file.subspan(offset + 4, 4)) == type;
}

ByteSpan chunkData(ByteSpan file, std::size_t offset) {
  const std::uint32_t length = wordAt(file, offset);
  const ByteSpan rest = file.subspan(offset + 8);
  if (length > rest.size()) fail("the file is cut short: a GLB chunk has {} of its {} bytes", rest.size(), length);
  return rest.first(length);
}

std::string_view trimmedJson(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2) == "{\0"sv) {
    fail("the JSON is in UTF-16; glTF must be saved as UTF-8");
  }
  if (text.starts_with("version https://git-lfs")) fail("is a Git LFS pointer; `git lfs pull` fetches the file itself");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) fail("the file is empty");
  if (text[first] != '{') fail("not a glTF file: it opens with neither a JSON object nor a GLB header");
  return text.substr(0, text.find_last_not_of(" \t\r\n\0"sv) + 1);
}

}  // namespace

Container openContainer(ByteSpan file) {
  if (!asText(file).starts_with("glTF")) return {.json = trimmedJson(asText(file))};

  if (wordAt(file, 4) != 2) fail("GLB version {} is not supported, only 2", wordAt(file, 4));
  const std::uint32_t length = wordAt(file, 8);
  if (length > file.size()) fail("the file is cut short: it has {} of its {} bytes", file.size(), length);
  constexpr std::size_t headerSize = 12;
  if (!isChunk(file, headerSize, "JSON")) fail("the GLB's first chunk is not JSON");
  const ByteSpan json = chunkData(file, headerSize);
  Container container{.json = trimmedJson(asText(json))};

  // Some exporters do not pad the JSON, and some leave the padding out of its length.
  const std::size_t end = headerSize + 8 + json.size();
  for (const std::size_t offset : {(end + 3) / 4 * 4, end}) {
    if (!container.binary && isChunk(file, offset, "BIN\0"sv)) container.binary = chunkData(file, offset);
  }
  return container;
}

}  // namespace tessera::files
