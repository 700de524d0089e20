// Renders a glTF file to a PNG.
#include <iostream>
#include <tessera/gltf.hpp>
#include <tessera/image_file.hpp>
#include <tessera/renderer.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw tessera::Error("usage: gltf_to_png SCENE.gltf IMAGE.png");
  const tessera::Model model(argv[1]);
  const tessera::Camera camera =
      model.cameras().empty() ? tessera::frameScene(model.scene(), 16.0F / 9.0F) : model.cameras()[0].camera;

  const tessera::Device device;
  tessera::Renderer renderer(device);
  tessera::writePng(argv[2], renderer.renderImage(model.scene(), camera, {.width = 1280, .height = 720}).get());
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
