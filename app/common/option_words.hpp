// The words that stand for the settings: on the command line, and in the viewer.
#pragma once

#include <tessera/renderer.hpp>

#include "common/option_values.hpp"

namespace tessera::app {

inline const Choices<Background> backgroundWords = {{"environment", Background::environment},
                                                    {"transparent", Background::transparent}};
/// Without Environment::image, for which the name of a file stands.
inline const Choices<Environment> environmentWords = {
    {"auto", Environment::automatic}, {"none", Environment::none}, {"studio", Environment::studio}};
inline const Choices<Lighting> lightingWords = {{"tiled", Lighting::tiled}, {"brute", Lighting::brute}};
inline const Choices<Occlusion> occlusionWords = {{"auto", Occlusion::automatic},
                                                  {"off", Occlusion::off},
                                                  {"predication", Occlusion::predication},
                                                  {"indirect", Occlusion::indirect}};
inline const Choices<bool> switchWords = {{"on", true}, {"off", false}};
inline const Choices<Show> showWords = {{"lit", Show::lit},
                                        {"lights", Show::lights},
                                        {"occlusion", Show::occlusion},
                                        {"depth", Show::depth},
                                        {"normals", Show::normals}};
inline const Choices<ToneMap> toneMapWords = {
    {"neutral", ToneMap::neutral}, {"aces", ToneMap::aces}, {"none", ToneMap::none}};

/// `value` must be among the choices.
template <class Value>
std::string_view wordFor(Value value, const Choices<Value>& choices) {
  return std::ranges::find(choices, value, &std::pair<std::string_view, Value>::second)->first;
}

}  // namespace tessera::app
