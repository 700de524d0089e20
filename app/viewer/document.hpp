// What the window shows, kept in step with its files. It knows nothing of the window.
#pragma once

#include "viewer/loading.hpp"
#include "viewer/pose.hpp"

namespace tessera::viewer {

class Document {
 public:
  /// Starts to load.
  Document(Device device, app::Options first);

  /// Starts to load a scene, or an .hdr or .exr environment.
  void open(const std::filesystem::path& file);
  /// Starts to load the scene for one of its clips, or for those that play by default.
  void selectAnimation(std::optional<std::size_t> index);
  /// Takes in what has been read, and starts to read what has changed. True if there is news to show.
  /// Throws Error if the first scene cannot be loaded. After that, a failure only adds to errors().
  bool poll();

  /// None until the first has loaded. The calls below need one.
  [[nodiscard]] LoadedScene* loaded() const { return loaded_.get(); }
  [[nodiscard]] const app::Stage& stage() const { return loaded_->stage; }
  /// Brings the stage to the options' time and number of added lights.
  void applyOptions();

  [[nodiscard]] Pose pose() const;
  void setPose(const Pose& pose);
  void selectCamera(std::size_t index);
  void setFieldOfView(float yFovRadians);
  void frameAll();
  /// Where playing starts over; 0 if nothing moves.
  [[nodiscard]] double durationSeconds() const;

  /// Changes whenever something has been loaded.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] std::string title() const;
  /// The read to show progress for, if any.
  [[nodiscard]] const Reading* reading() const;
  [[nodiscard]] std::vector<std::string> errors() const;
  void dismissErrors();

  /// Describe the picture in full: the panel edits them, and `tessera render` makes the same of them.
  /// The exposure is always given, once a scene has loaded.
  app::Options options;

 private:
  using ScenePointer = std::unique_ptr<LoadedScene>;

  void loadScene(app::Options wanted, bool keepsView);
  void adopt(ScenePointer scene);
  void adopt(const Shaders& shaders);
  void adopt(const LoadedEnvironment& environment);
  void adoptCamera(const std::optional<Pose>& before);
  void setCamera(const app::CameraOptions& camera);
  template <class Result>
  bool receive(Source<Result>& source);

  Device device_;
  ScenePointer loaded_;
  std::uint32_t addedLights_ = 0;  // on the stage
  std::uint64_t revision_ = 0;
  bool keepsView_ = false;  // of the scene being read
  Source<ScenePointer> scene_;
  Source<Shaders> shaders_;
  Source<LoadedEnvironment> environment_;
};

}  // namespace tessera::viewer
