#include "command/darkness.hpp"

namespace tessera::app {

std::string causeOfDarkness(const Scene& scene, const RenderSettings& settings, const FrameStatistics& frame,
                            bool exposureGiven) {
  const bool lit = scene.lights().size() != 0;
  const bool ambient =
      settings.environment == Environment::automatic ? !lit : settings.environment != Environment::none;
  if (frame.objects == 0) return "the scene has nothing to draw";
  if (frame.objectsInFrustum == 0)
    return "nothing is in the camera's view; try another --camera, or --eye and --target";
  if (!lit && !ambient) return "the scene has no lights, and --environment is none";
  if (!ambient && frame.lightsPerPixel == 0.0) {
    return std::string(settings.shadows
                           ? "no light reaches what the camera sees, or all are hidden from it; try --shadows off or"
                           : "no light reaches what the camera sees; try") +
           " --environment studio";
  }
  if (exposureGiven) return "--exposure may be too high; try auto";
  return "the surfaces in view are black, or face away from the lights or the camera; try --environment studio";
}

}  // namespace tessera::app
