#pragma once

#include <vector>

#include "opencl/properties.hpp"

// The parts of the tables in properties.hpp.
namespace clprobe::property_tables {

std::vector<Property> core_platform();
std::vector<Property> core_device();
std::vector<Property> extension_platform();
std::vector<Property> extension_device();

decode::Decoder queue_properties();

}  // namespace clprobe::property_tables
