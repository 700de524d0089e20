#include "viewer/source.hpp"

#include <utility>

namespace tessera::viewer {

FileWatch::Stamp FileWatch::stampOf(const std::filesystem::path& file) {
  std::error_code missing;
  return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatch::add(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  stamps_.emplace(file, stampOf(file));
}

void FileWatch::take(FileWatch& other, bool keepOwn) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  if (keepOwn) other.stamps_.merge(stamps_);
  stamps_ = std::exchange(other.stamps_, {});
}

bool FileWatch::changed() {
  if (sinceLook_.milliseconds() < 200.0) return false;
  sinceLook_ = {};
  const std::scoped_lock lock(mutex_);
  bool stirs = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stampOf(file);
    stirs |= std::exchange(stamp, now) != now;
  }
  return std::exchange(stirred_, stirs) && !stirs;
}

}  // namespace tessera::viewer
