#include "render/bounded_document.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace clprobe {

void BoundedDocument::begin_section(std::string opening, std::string closing) {
  sections_.push_back({std::move(opening), std::move(closing)});
}

void BoundedDocument::add(Weight weight, std::string item) {
  items_.push_back({weight, sections_.back().item_count++, sections_.size() - 1, std::move(item)});
}

BoundedDocument::Text BoundedDocument::within(std::size_t bytes) const {
  // Sections take turns, so that the first device cannot crowd out the last.
  std::vector<std::size_t> order(items_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::tie(items_[a].weight, items_[a].place) <
           std::tie(items_[b].weight, items_[b].place);
  });
  Text result{.items_left_out = items_.size()};
  std::vector<bool> is_kept(items_.size());
  std::vector<bool> is_open(sections_.size());
  for (const auto i : order) {
    const auto& item = items_[i];
    const auto& section = sections_[item.section];
    const auto cost = item.text.size() +
                      (is_open[item.section] ? 0 : section.opening.size() + section.closing.size());
    if (cost > bytes) continue;
    bytes -= cost;
    is_kept[i] = is_open[item.section] = true;
    --result.items_left_out;
  }

  std::size_t i = 0;
  for (const auto& section : sections_) {
    std::string kept;
    for (const auto end = i + section.item_count; i < end; ++i) {
      if (is_kept[i]) kept += items_[i].text;
    }
    if (!kept.empty()) result.text += section.opening + kept + section.closing;
  }
  return result;
}

}  // namespace clprobe
