#include <tessera/gltf.hpp>
#include <tessera/image_file.hpp>
#include <tessera/renderer.hpp>

/// Renders an unlit, green triangle from a glTF file into a PNG, and gives that file's middle pixel as 0xRRGGBB.
extern "C" int renderThroughFiles() {
  tessera::writeFile("plugin.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{}]})");
  tessera::Model model("plugin.gltf");
  tessera::Scene& scene = model.scene();
  scene.addObject(scene.addMesh({.positions = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, .indices = {0, 1, 2}}),
                  scene.addMaterial({.baseColour = {0, 1, 0, 1}, .unlit = true}));
  const tessera::RenderSettings settings{.width = 5,
                                         .height = 5,
                                         .environment = tessera::Environment::none,
                                         .exposureEv100 = 0.0F,
                                         .toneMap = tessera::ToneMap::none};
  const tessera::Device device;
  tessera::writePng("plugin.png",
                    tessera::Renderer(device).renderImage(scene, tessera::lookAt({0, 0, 2}, {}), settings).get());
  const tessera::Image image = tessera::readImage("plugin.png");
  return image.rgba[48] << 16 | image.rgba[49] << 8 | image.rgba[50];
}
