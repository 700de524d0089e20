#include "files/file_io.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <tessera/image_file.hpp>

#include "files/text.hpp"

namespace tessera {
namespace files {
namespace {

namespace fs = std::filesystem;

std::string lastSystemError() {
  return std::generic_category().message(errno != 0 ? errno : EIO);
}

void writeInPlace(const fs::path& file, std::string_view bytes) {
  errno = 0;
  std::ofstream stream(file, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) fail("cannot write: {}", lastSystemError());
}

/// Where a chain of links ends, whether or not a file is there yet. The chain must not be a loop.
fs::path linkTarget(fs::path file) {
  while (fs::is_symlink(file)) file = file.parent_path() / fs::read_symlink(file);
  return file;
}

void replaceFile(const fs::path& file, const fs::file_status& existing, std::string_view bytes) {
  const fs::path folder = file.parent_path();
  if (!folder.empty() && !fs::is_directory(folder)) fail("cannot write: there is no folder {}", printablePath(folder));
  std::random_device random;
  const fs::path temporary = folder / fmt::format(".tessera-{:08x}{:08x}.tmp", random(), random());
  std::error_code error;
  try {
    writeInPlace(temporary, bytes);
    if (fs::exists(existing)) fs::permissions(temporary, existing.permissions(), error);
    fs::rename(temporary, file, error);
    if (error) fail("cannot write: {}", error.message());
  } catch (...) {
    fs::remove(temporary, error);
    throw;
  }
}

}  // namespace

std::uint64_t regularFileSize(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error) fail("{}", error.message());
  if (fs::is_directory(status)) fail("is a folder, not a file");
  if (!fs::is_regular_file(status)) fail("is a device or a pipe, not a regular file");
  return fs::file_size(file);
}

Bytes readFile(const fs::path& file, std::size_t spareCapacity) {
  const std::size_t size = regularFileSize(file);
  errno = 0;
  std::ifstream stream(file, std::ios::binary);
  Bytes bytes(size + spareCapacity);
  bytes.resize(size);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    fail("cannot read: {}", lastSystemError());
  }
  return bytes;
}

}  // namespace files

void writeFile(const std::filesystem::path& file, std::string_view bytes) {
  using namespace files;
  aboutFile(file, [&] {
    std::error_code error;
    const fs::file_status existing = fs::status(file, error);
    if (!fs::status_known(existing)) fail("cannot write: {}", error.message());
    if (fs::exists(existing) && !fs::is_regular_file(existing)) {
      writeInPlace(file, bytes);  // a rename would put a file in the place of /dev/null or a pipe
      return;
    }
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if ((existing.permissions() & writable) == fs::perms::none) fail("cannot write: the file is read-only");
    replaceFile(linkTarget(file), existing, bytes);
  });
}

}  // namespace tessera
