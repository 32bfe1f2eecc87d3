#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/material.hpp"
#include "render/style.hpp"

namespace clprobe {

struct Format {
  std::string_view name;       // for --format
  std::string_view extension;  // for -o
  std::string (*render)(const Material& material, const Style& style);
};

const std::vector<Format>& report_formats();

// Both throw InputError, which lists the choices.
const Format& format_named(const std::string& name);
const Format& format_of_file(const std::string& path);

}  // namespace clprobe
