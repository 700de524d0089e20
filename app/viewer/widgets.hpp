// The panel's rows: a label, and a control beside it.
//
// ImGui reads ## in a label and % in a format as markup. Text from a file is only ever given as a value here.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/option_values.hpp"

namespace tessera::viewer {

/// As it is, in one colour.
void text(std::string_view words, ImU32 colour);
/// Explains the last item while the pointer rests on it.
void hint(const char* words);
/// A heading that folds. True if it is open.
bool section(const char* title, bool startsOpen = true);

/// Writes the label, and leaves the rest of the line to the next item, whose hidden id it returns.
std::string row(const char* label, const char* help = nullptr);
void valueRow(const char* label, std::string_view value);

/// A drop-down list. True if the user has picked one.
bool pick(const std::string& id, std::size_t& index, const std::vector<std::string>& names);
/// Buttons side by side, one of which is lit. Only for words of our own.
bool pickInLine(const std::string& id, std::size_t& index, const std::vector<std::string>& names);

template <class Value>
void pickValue(const std::string& id, Value& value, const app::Choices<Value>& choices,
               decltype(&pick) show = pickInLine) {
  std::vector<std::string> names;
  std::size_t index = 0;
  for (const auto& [word, meaning] : choices) {
    if (meaning == value) index = names.size();
    names.emplace_back(word);
  }
  if (show(id, index, names)) value = choices[index].second;
}

}  // namespace tessera::viewer
