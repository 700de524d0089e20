// Something that is read from files: on another thread, and again whenever those files change.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/stopwatch.hpp"

namespace tessera::viewer {

class FileWatch {
 public:
  /// Notes how the file is now: call it before reading. It need not exist. Any thread may call it.
  void add(const std::filesystem::path& file);
  /// Takes over the other's files, in addition to its own or in their place.
  void take(FileWatch& other, bool keepOwn);
  /// True once for each change, as soon as the files have come to rest. Looks a few times a second at most.
  bool changed();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stampOf(const std::filesystem::path& file);

  std::mutex mutex_;
  std::map<std::filesystem::path, Stamp> stamps_;
  bool stirred_ = false;
  app::Stopwatch sinceLook_;
};

/// What a running read tells.
struct Reading {
  std::string name;
  FileWatch files;
  std::atomic<const char*> step = "Reading";
  std::atomic<double> progress = 0.0;  ///< From 0 to 1.
  app::Stopwatch stopwatch;
};

template <class Result>
class Source {
 public:
  using Read = std::function<Result(Reading&)>;

  /// Starts at the next poll(), or once the running read has ended, whose result is then dropped.
  void read(std::string name, Read read) { wanted_ = {std::move(name), std::move(read)}; }

  /// The result of a read that has just ended. Throws what the read threw.
  std::optional<Result> poll() {
    if (result_.valid() && result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    if (wanted_) {
      reading_ = std::make_unique<Reading>();
      reading_->name = std::move(wanted_->first);
      result_ = std::async(std::launch::async, std::move(wanted_->second), std::ref(*reading_));
      wanted_.reset();
      return std::nullopt;
    }
    if (!reading_) return std::nullopt;
    const std::unique_ptr<Reading> ended = std::move(reading_);
    try {
      Result result = result_.get();
      files.take(ended->files, false);
      return result;
    } catch (...) {
      // The last good state stays, and either its files or the new ones may be mended.
      files.take(ended->files, true);
      throw;
    }
  }

  [[nodiscard]] bool busy() const { return reading_ || wanted_; }
  [[nodiscard]] const Reading* reading() const { return reading_.get(); }
  [[nodiscard]] bool outdated() { return !busy() && files.changed(); }

  FileWatch files;
  std::string error;  ///< For its owner to keep: why the last read failed.

 private:
  std::optional<std::pair<std::string, Read>> wanted_;
  std::unique_ptr<Reading> reading_;
  std::future<Result> result_;
};

}  // namespace tessera::viewer
