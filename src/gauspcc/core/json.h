#pragma once

#include <nlohmann/json.hpp>

#include "gauspcc/core/error.h"

namespace gauspcc {

/// Throws kBadData, with the line and the cause.
[[nodiscard]] inline nlohmann::json parse_json(std::string_view text) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    bad_data("is not JSON: {}", printable(message.substr(message.find(' ') + 1, 120)));
  }
}

}  // namespace gauspcc
