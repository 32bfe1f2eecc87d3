#pragma once

#include <optional>
#include <string>

#include "model/json.hpp"
#include "probe/catalog.hpp"

namespace clprobe {

// Its name, its meaning and the probes that bear on it. None if there is no such fact.
std::optional<Document> describe_fact(const std::string& name, const Catalog& catalog);

}  // namespace clprobe
